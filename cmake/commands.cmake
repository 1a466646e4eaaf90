# Each src/cli/commands/NAME.c defines `const Command command_NAME`; commands.inc lists them as COMMAND(NAME).
file(GLOB COMMANDS CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/cli/commands src/cli/commands/*.c)
list(TRANSFORM COMMANDS REPLACE "(.+)\\.c$" "COMMAND(\\1)")
list(JOIN COMMANDS "\n" COMMANDS)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/commands.inc CONTENT "${COMMANDS}\n")
