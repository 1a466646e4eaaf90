# Makes a schema the one in which names without a schema are found.
use_schema: "USE {0}"
