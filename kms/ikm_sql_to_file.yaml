name: IKM SQL to File
kind: ikm
description: >-
  Writes a file, which appears by rename. Rows that need no check stream into it. Otherwise the file is mirrored in a
  table of the embedded engine, the usual module loads that table, and the result is written back.
options:
  GENERATE_HEADER: {type: boolean, default: true, description: Start a new text file with the names of its columns}
tasks:
  - name: Create mirror
    phase: prepare
    when: MIRRORED
    sql: |
      <%=odiRef.getCreate("TARG_NAME")%> (
        <%=odiRef.getTargetColList("[COL_NAME] [DEST_WRI_DT]", ", ")%>, ODI_IN_FILE char(1))

  - name: Read the file
    phase: fill
    when: READS_FILE
    into: mirror

  - name: Mark the rows that the file has
    when: READS_FILE and not REWRITES_FILE
    sql: update <%=odiRef.getTable("TARG_NAME")%> set ODI_IN_FILE = 'Y'

  - name: Write the file
    phase: apply
    when: MIRRORED
    source: |
      select <%=odiRef.getTargetColList("[COL_NAME]", ", ")%> from <%=odiRef.getTable("TARG_NAME")%>
      where ODI_IN_FILE is null order by rowid
    into: target

  - name: Stream rows to the file
    when: CROSSES and not MIRRORED
    counter: insert
    source: <%=odiRef.getQuery()%>
    into: target

  - name: Drop mirror
    always: true
    when: MIRRORED
    sql: <%=odiRef.getStatement("drop", "TARG_NAME")%>
