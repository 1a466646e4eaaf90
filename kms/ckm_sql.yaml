name: CKM SQL
kind: ckm
description: >-
  Checks a flow, or a whole table. Each rule copies the rows that break it into an R$ work table; from there they are
  listed, and only then removed, so that a row is listed under every rule that it breaks.
tasks:
  - name: Create reject table
    phase: prepare
    when: HAS_RULES
    sql: |
      <%=odiRef.getCreate("REJECT_NAME")%> (
        <%=odiRef.getColList("[COL_NAME] [DEST_WRI_DT]", ", ", "FLOW")%>,
        ODI_MISFITS <%=odiRef.getType("text")%>, ODI_RULE integer<%=odiRef.getIndexes("REJECT_NAME", "INSIDE")%>);
      <%=odiRef.getIndexes("REJECT_NAME", "AFTER")%>

  # A rule must hold of the row as the update will leave it. A row that adds a version is written whole.
  - name: Take the values that stay
    phase: apply
    for_each: [primary_key, alternate_key, reference, condition]
    sql: |
      <% if (odiRef.getOption("KEEPS_STORED").equals("1")) { %>
      update <%=odiRef.getTable("CT_NAME")%> as S
      set <%=odiRef.getRuleColList("[SET(S)] = [VALUE(T)]", ", ", "not UPD and not UK")%>
      from <%=odiRef.getTable("TARG_NAME")%> as T
      where <%=odiRef.getSameKey("S", "T")%>
      <% start = odiRef.getTargetColList("[COL_NAME]", "", "SCD_START");
         if (odiRef.getOption("HISTORY").equals("1")) {
           dated = odiRef.getOption("DATED").equals("1"); %>
        and <%=odiRef.getCurrent("T")%> and not (<%=odiRef.getDiffers("S", "T", "CMP and SCD_INS")%>
          and T.<%=start%> < <%=dated ? "S." + start : odiRef.getTargetColList("[EFFECTIVE]", "", "SCD_START")%>)
      <%   if (dated) { %>
        and not exists (
          select 1 from (select distinct <%=odiRef.getColList("[GROUPED(D)] as [COL_NAME]", ", ", "UK or SCD_START or (CMP and SCD_INS)")%>
            from <%=odiRef.getTable("CT_NAME")%> D) F
          where <%=odiRef.getSameKey("F", "T")%> and F.<%=start%> > T.<%=start%> and F.<%=start%> < S.<%=start%>
            and <%=odiRef.getDiffers("F", "T", "CMP and SCD_INS")%>)
      <% } } } %>

  - name: Check rows
    for_each: [values, condition, scope]
    counter: error
    sql: |
      insert into <%=odiRef.getTable("REJECT_NAME")%>
      select <%=odiRef.getRule("ROW")%> from <%=odiRef.getTable("CT_NAME")%> S
      where <%=odiRef.getRule("BROKEN")%>

  # All rows that share a key are rejected. NULL matches NULL in an update key alone.
  - name: Check key
    for_each: [primary_key, alternate_key, update_key]
    counter: error
    sql: |
      <% checked = odiRef.getTable("CT_NAME");
         within = odiRef.getOption("WITHIN_FLOW").equals("1");
         against = odiRef.getOption("AGAINST_TARGET").equals("1");
         nullsMatch = odiRef.getRule("KIND").equals("update_key"); %>
      insert into <%=odiRef.getTable("REJECT_NAME")%>
      select <%=odiRef.getRule("ROW")%> from <%=checked%> S
      join (
      <% if (within) { %>
        select <%=odiRef.getRuleColList("[GROUPED(S)] as [COL_NAME]", ", ")%> from <%=checked%> S
        <% if (nullsMatch) { %>where <%=odiRef.getRule("KEY_FITS")%><% } %>
        group by <%=odiRef.getRuleColList("[GROUPED(S)]", ", ")%> having count(*) > 1
      <% } if (within && against) { %>
        union
      <% } if (against) { %>
        select distinct <%=odiRef.getRuleColList("[GROUPED(S)] as [COL_NAME]", ", ")%> from <%=checked%> S
        join <%=odiRef.getTable("TARG_NAME")%> T on <%=odiRef.getRuleColList("[EQUAL(S,T)]", " and ")%>
        where <%=odiRef.getCurrent("T")%>
        <% if (odiRef.getOption("KEYED").equals("1")) { %>
          and not <%=odiRef.getSameKey("S", "T")%>
          <% if (odiRef.getOption("UPDATES").equals("1") && odiRef.getRuleColList("x", "", "UPD").length() > 0) { %>
          and not exists (select 1 from <%=checked%> F where <%=odiRef.getSameKey("F", "T")%>)
          <% } %>
        <% } %>
      <% } %>
      ) G on <%=odiRef.getRuleColList(nullsMatch ? "[SAME(S,G)]" : "[EQUAL(S,G)]", " and ")%>
      <% if (nullsMatch) { %>where <%=odiRef.getRule("KEY_FITS")%><% } %>

  - name: Check reference
    for_each: reference
    counter: error
    sql: |
      insert into <%=odiRef.getTable("REJECT_NAME")%>
      select <%=odiRef.getRule("ROW")%> from <%=odiRef.getTable("CT_NAME")%> S
      where <%=odiRef.getFKColList("S.[COL_NAME] is not null", " and ")%>
        and not exists (
          select 1 from <%=odiRef.getTable("FK_PK_TABLE_NAME")%> P where <%=odiRef.getFKColList("[REFERS(S,P)]", " and ")%>)
      <% if (odiRef.getOption("SELF_REFERENCE").equals("1")) { %>
        and not exists (
          select 1 from <%=odiRef.getTable("CT_NAME")%> F where <%=odiRef.getFKColList("[REFERS(S,F)]", " and ")%>)
      <% } %>

  # A version that is older than the target's latest is in order only if the target knows it already.
  - name: Check the order of versions
    for_each: out_of_order
    counter: error
    sql: |
      <% start = odiRef.getTargetColList("[COL_NAME]", "", "SCD_START");
         end = odiRef.getTargetColList("[COL_NAME]", "", "SCD_END");
         now = odiRef.getTargetColList("[EFFECTIVE]", "", "SCD_START");
         differs = odiRef.getDiffers("S", "T", "CMP and SCD_INS");
         current = odiRef.getCurrent("T");
         ahead = "(T." + start + " > " + now + " or (T." + end + " > " + now + " and not " + current + "))"; %>
      insert into <%=odiRef.getTable("REJECT_NAME")%>
      select <%=odiRef.getRule("ROW")%> from <%=odiRef.getTable("CT_NAME")%> S
      join (
        select <%=odiRef.getRuleColList("[GROUPED(S)] as [COL_NAME]", ", ")%>
        from <%=odiRef.getTable("CT_NAME")%> S
        join <%=odiRef.getTable("TARG_NAME")%> T on <%=odiRef.getSameKey("S", "T")%>
      <% if (odiRef.getOption("DATED").equals("1")) { %>
        where T.<%=start%> > S.<%=start%> or T.<%=end%> > S.<%=start%>
        group by <%=odiRef.getRuleColList("[GROUPED(S)]", ", ")%>
        having max(T.<%=start%>) > max(S.<%=start%>)
          and max(case when T.<%=start%> <= S.<%=start%> and not <%=differs%> then 1 else 0 end) = 0
      <% } else { %>
        where <%=ahead%> and (select count(*) from <%=odiRef.getTable("TARG_NAME")%> T where <%=ahead%>) > 0
        group by <%=odiRef.getRuleColList("[GROUPED(S)]", ", ")%>
        having max(case when <%=current%> and not <%=differs%> then 1 else 0 end) = 0
      <% } %>
      ) G on <%=odiRef.getRuleColList("[SAME(S,G)]", " and ")%>

  - name: List rejects
    when: FOUND
    source: select * from <%=odiRef.getTable("REJECT_NAME")%> order by ODI_RULE
    into: errors

  - name: Analyze reject table
    when: FOUND and DELETE_ERRORS
    sql: <%=odiRef.getStatement("analyze", "REJECT_NAME")%>

  - name: Remove rows with bad values
    for_each: values
    when: FOUND and DELETE_ERRORS
    counter: delete
    sql: delete from <%=odiRef.getTable("CT_NAME")%> as S where <%=odiRef.getRule("BROKEN")%>

  # Rows that agree on a rule's columns get the same verdict.
  - name: Remove rows that break
    for_each: broken
    when: DELETE_ERRORS
    counter: delete
    sql: |
      delete from <%=odiRef.getTable("CT_NAME")%> as S
      <% if (odiRef.getOption("REPEATS").equals("1") && odiRef.getOption("STATIC").equals("0")) { %>
      where <%=odiRef.getRule("BROKEN")%>
      <% } else { %>
      where exists (
        select 1 from <%=odiRef.getTable("REJECT_NAME")%> R
        where R.ODI_RULE = <%=odiRef.getRule("NUMBER")%> <%=odiRef.getRuleColList("and [IDENTICAL(S,R)]", " ")%>)
      <% } %>

  - name: Empty reject table
    when: FOUND and not ONLY_INSERTS
    sql: delete from <%=odiRef.getTable("REJECT_NAME")%>

  - name: Drop reject table
    always: true
    when: HAS_RULES
    sql: <%=odiRef.getStatement("drop", "REJECT_NAME")%>
