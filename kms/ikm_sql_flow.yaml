name: IKM SQL Flow
kind: ikm
description: >-
  What every integration module starts from. It puts the flow into a work table, in the target's types, and checks it
  there. It loads nothing: extend it, and add the tasks that write the target.
options:
  FLOW_CONTROL: {type: boolean, default: true, description: Check the rows against the target's constraints}
  STATIC_CONTROL: {type: boolean, default: false, description: Check the whole target after the load}
  RECYCLE_ERRORS: {type: boolean, default: false, description: Feed the previous run's rejects in again}
  DISTINCT: {type: boolean, default: false, description: Drop rows of the flow that repeat another}
  COMMIT: {type: boolean, default: true, description: Commit when the mapping ends}
  CREATE_TARG_TABLE: {type: boolean, default: true, description: Create the target if it is missing}
  DELETE_TEMPORARY_OBJECTS: {type: boolean, default: true, description: Drop the work tables afterwards}
tasks:
  - name: Create flow table
    phase: prepare
    when: [STAGED, SIFTED]
    sql: |
      <%=odiRef.getCreate("FLOW_NAME")%> (
        <%=odiRef.getColList("[COL_NAME] [DEST_WRI_DT]", ", ", "FLOW")%>,
        IND_UPDATE char(1) default 'I', ODI_MISFITS <%=odiRef.getType("text")%><%=odiRef.getIndexes("FLOW_NAME", "INSIDE")%>);
      <%=odiRef.getIndexes("FLOW_NAME", "AFTER")%>

  - name: Hold one snapshot
    phase: fill
    when: SIFTED
    sql: <%=odiRef.getStatement("hold_snapshot")%>

  - name: Tune the server
    when: [STAGED and not CAREFUL, KEYED and not CAREFUL]
    sql: <%=odiRef.getStatement("tune")%>

  - name: Reach the target by key
    when: JOURNALIZED and KEYED
    sql: <%=odiRef.getStatement("prefer_keys")%>

  # A value that does not fit its column becomes NULL, and ODI_MISFITS keeps its text for the check.
  - name: Insert flow into flow table
    when: STAGED and not CROSSES
    counter: flow
    sql: |
      insert into <%=odiRef.getTable("FLOW_NAME")%> (<%=odiRef.getColList("[COL_NAME]", ", ", "FLOW")%>, ODI_MISFITS)
      select <%=odiRef.getColList("[FITTED]", ", ", "FLOW")%>,
        <%=odiRef.getMisfits()%>
      from (<%=odiRef.getQuery()%>) Q

  - name: Load flow table
    when: STAGED and CROSSES
    counter: flow
    source: <%=odiRef.getQuery()%>
    into: flow

  - name: Load the previous run's rejects
    when: RECYCLE_ERRORS
    into: recycled

  - name: Spell keys as the target does
    when: STAGED and RESPELLS_KEY
    sql: |
      update <%=odiRef.getTable("FLOW_NAME")%> as S
      set <%=odiRef.getColList("[SET(S)] = [STORED(S)]", ", ", "UK and FLOW")%>
      where <%=odiRef.getColList("S.[COL_NAME] <> [STORED(S)]", " or ", "UK and FLOW")%>

  - name: Analyze flow table
    when: [STAGED and HAS_RULES, STAGED and KEYED]
    sql: <%=odiRef.getStatement("analyze", "FLOW_NAME")%>

  - name: Leave out rejects that the flow brings anew
    when: RECYCLE_ERRORS
    sql: |
      delete from <%=odiRef.getTable("FLOW_NAME")%> as R
      using <%=odiRef.getTable("FLOW_NAME")%> as S
      where R.IND_UPDATE = 'R' and S.IND_UPDATE = 'I' and <%=odiRef.getSameKey("R", "S")%>

  - name: Leave out rejects whose source row has changed
    when: RECYCLE_ERRORS and DELETE_CHANGED
    sql: |
      delete from <%=odiRef.getTable("FLOW_NAME")%> as R
      using <%=odiRef.getTable("JRN_KEYS")%> as K
      where R.IND_UPDATE = 'R' and <%=odiRef.getChangedKey("R", "K")%>

  - name: Recycle rejects
    when: RECYCLE_ERRORS
    counter: flow
    sql: update <%=odiRef.getTable("FLOW_NAME")%> set IND_UPDATE = 'I' where IND_UPDATE = 'R'

  - name: Prefer hash joins
    when: LARGE_FLOW and KEYED and not UNIQUE_TARGET
    sql: <%=odiRef.getStatement("prefer_hashing")%>

  - name: Set aside the rows that break a rule
    phase: apply
    when: SIFTED
    counter: aside
    sql: |
      insert into <%=odiRef.getTable("FLOW_NAME")%> (<%=odiRef.getColList("[COL_NAME]", ", ", "FLOW")%>, ODI_MISFITS)
      select * from <%=odiRef.getFlow("BROKEN")%> S

  - name: Count the sifted flow
    when: SIFTED and LIMITS_SHARE and not CHANGES_ONLY
    counter: flow
    sql: select count(*) from (<%=odiRef.getQuery()%>) Q

  - name: Flow control
    when: [STAGED and HAS_RULES, SIFTED]
    sql: <%@ INCLUDE CKM_FLOW DELETE_ERRORS %>

  # Two rows of a journal's source may have one update key, and the flow holds only the one that changed.
  - name: Count rows of other keys that are overwritten
    when: DELETE_CHANGED and COPIES_KEY and STAGED
    counter: displaced
    sql: |
      select count(*) from <%=odiRef.getTable("FLOW_NAME")%> S
      join <%=odiRef.getTable("TARG_NAME")%> T on <%=odiRef.getSameKey("S", "T")%>
      where <%=odiRef.getCurrent("T")%>
        and not exists (select 1 from <%=odiRef.getTable("JRN_KEYS")%> K where <%=odiRef.getChangedKey("T", "K")%>)

  - name: Static control
    when: STATIC_CONTROL
    sql: <%@ INCLUDE CKM_STATIC %>

  - name: Drop flow table
    always: true
    when: [STAGED and DELETE_TEMPORARY_OBJECTS, SIFTED and DELETE_TEMPORARY_OBJECTS]
    sql: <%=odiRef.getStatement("drop", "FLOW_NAME")%>
