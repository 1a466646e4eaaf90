#include "km/moment.h"
#include "km/template.h"

#include <string.h>

/* echo() gives its argument back protected, count() the number 3. */
static bool host(void *data G_GNUC_UNUSED, TemplateCall *call, GError **error)
{
    if (strcmp(call->method, "echo") == 0) {
        call->text = template_protect(call->arena, call->arguments->pdata[0]);
    } else if (strcmp(call->method, "count") == 0) {
        call->kind = ANSWER_INTEGER;
        call->number = 3;
    } else {
        return fail_at(error, NOWHERE, "no method %s", call->method);
    }
    return true;
}

static bool variable(const Environment *environment G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, const char *name,
                     VariableValue *value)
{
    *value = (VariableValue){.name = "x", .text = strcmp(name, "n") == 0 ? "41" : "a\" + <@=1@>"};
    return strcmp(name, "n") == 0 || strcmp(name, "sly") == 0;
}

/* The text, or the error's message. */
static char *rendered_in(TemplateScope *scope, const char *text)
{
    static const Environment environment = {.variable = variable};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const char *out = template_render(scope, arena, text, (Place){"km.yaml", 10, 0},
                                      &(TemplateHooks){.call = host, .environment = &environment}, &error);
    return g_strdup(out ? template_unprotect(arena, out) : error->message);
}

static char *rendered(const char *text)
{
    g_autoptr(TemplateScope) scope = template_scope_new();
    return rendered_in(scope, text);
}

static void check(const char *const (*cases)[2], size_t count, bool whole)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *out = rendered(cases[i][0]);
        if (whole ? strcmp(out, cases[i][1]) != 0 : !g_pattern_match_simple(cases[i][1], out))
            g_test_fail_printf("%s gave %s, not %s", cases[i][0], out, cases[i][1]);
    }
}

static void test_java(void)
{
    static const char *const cases[][2] = {
        {"<% if (\"1\".equals(odiRef.echo(\"1\"))) { %>a<% } else { %>b<% }; %>", "a"},
        {"<% if (false) { %>a<% } %>\n<% else if (snpRef.count() > 2) { %>b<% } %>", "b"},
        {"<% for (int i = 0; i < odiRef.count(); i++) { out.print(i); } %>", "012"},
        {"<% int n = new Integer(\"12\").intValue(), m; n += 1; %><%=n / 2%> <%=n % 2%> <%=m%> <%=n / 2.0%>",
         "6 1 0 6.5"},
        {"<%=\"a\\u0022b\".length()%><%=(char)34%><%=(char)('A' + 2)%><%=(int)'A'%><%=\"x\" + 'y' + 1 + 2%>",
         "3\"C65xy12"},
        {"<%=\" a.b \".trim().replaceAll(\"(\\\\w)\\\\.(\\\\w)\", \"$2\\\\$$1\").toUpperCase()%>", "B$A"},
        {"<%=\"a.b.c\".replace(\".\", \"$&\")%> <%=\"aaa\".replaceFirst(\"a\", \"b\")%> <%=\"ab\".matches(\"a|ab\")%>",
         "a$&b$&c baa true"},
        {"<% String[] p = \"a,b,,\".split(\",\"); for (String s : p) { %>[<%=s%>]<% } %><%=p.length%>", "[a][b]2"},
        {"<% x = 1; String twice(String s) { x++; int y = 5; return s + s; } %><%=twice(\"a\") + x%>", "aa2"},
        {"<% f(n) { return n < 2 ? 1 : n * f(n - 1); } %><%=f(5)%>", "120"},
        {"<% StringBuffer b = new StringBuffer(); b.append(\"a\").append(1); %><%=b.toString() + b.length()%>", "a12"},
        {"<%=java.util.UUID.randomUUID().toString().length()%><%=System.getProperty(\"line.separator\")%>", "36\n"},
        {"<% import java.util.*; List<String> l = new ArrayList<>(); l.add(\"a\"); l.add(\"b\"); "
         "%><%=String.join(\"-\", l)%>",
         "a-b"},
        {"<% Map m = new HashMap(); m.put(\"k\", 1); %><%=m.get(\"k\")%><%=m.get(\"constructor\")%>", "1null"},
        {"<% try { odiRef.nothing(); } catch (Exception e) { out.print(e.getMessage()); } %>", "no method nothing"},
        {"<% switch (\"b\") { case \"a\": %>A<% break; case \"b\": %>B<% break; default: %>C<% } %>", "B"},
        {"<% int[] a = {1, 2}; a[1] *= 3; int i = 0; do { i++; } while (i < a[1]); // it's six %><%=i%>", "6"},
        {"<%=String.format(\"%03d|%-3s|\", 7, \"a\")%><%=-7 / 2%><%=!true || 1 == 1.0%>", "007|a  |-3true"},
        {"é😀<%=\"😀\\uD83D\\uDE00é\".toUpperCase()%>", "é😀😀😀É"},
        {"<%/* nothing */%><%// nor here%>", ""},
    };
    check(cases, G_N_ELEMENTS(cases), true);
}

static void test_passes(void)
{
    static const char *const cases[][2] = {
        {"<@=\"<$=\"<?=\"<%=1%>2\"?>3\"$>4\"@>", "1234"},
        {"<%=\"<?=odiRef.echo(\\u0022later\\u0022)?>\"%>", "later"},
        {"<%=odiRef.echo(\"<?=1?> #n :n <\")%>@=2@>", "<?=1?> #n :n <@=2@>"},
        {"<%=odiRef.echo(\"a:b\").equals(\"a:b\")%> <%=odiRef.echo(\"<?=a?>\").replaceAll(\"a\", \"b\")%>",
         "true <?=b?>"},
        {"<$ if (#n + 1 == 42) { $>yes<$ } $> <$=\"#sly\"$> <%=\"#n\"%>", "yes a\" + <@=1@> #n"},
        {"a <@ b, '<?xml version=\"1.0\"?>', c <$1, d like '<%'",
         "a <@ b, '<?xml version=\"1.0\"?>', c <$1, d like '<%'"},
    };
    check(cases, G_N_ELEMENTS(cases), true);
}

static void test_mistakes(void)
{
    static const char *const cases[][2] = {
        {"a\n<%=\"x\" +\n odiRef.nothing()%>", "km.yaml:12: no method nothing"},
        {"a\n\n<% if (true) { %>\nb", "km.yaml:12: this { is not closed"},
        {"<% } %>", "km.yaml:10: this } closes nothing"},
        {"\n<%=1", "km.yaml:11: the tag <% is not closed*"},
        {"<% x = 1\n y = 2; %>", "km.yaml:11: expected ;, not y"},
        {"<% if (\"0\") { %>a<% } %>", "*expected true or false, not the String \"0\""},
        {"\n<% throw new OdiKMException(\"ODI-1\", \"no key\"); %>", "km.yaml:11: ODI-1: no key"},
        {"<% out.println(); out.println(); %>\n<?=missing?>", "km.yaml:11: missing is not defined"},
        {"<%=new Integer(\"1.5\")%>", "*\"1.5\" is not an integer"},
        {"<%=(char)0%>", "*a character that text cannot hold"},
        {"<%@ INCLUDE CKM_FLOW %>", "*a directive cannot stand here*"},
    };
    check(cases, G_N_ELEMENTS(cases), false);
}

static void test_bounds(void)
{
    static const char *const cases[][2] = {
        {"\n<% for (;;) { try { while (true) {} } catch (Exception e) {} finally { continue; } } %>",
         "km.yaml:11: *loop without end"},
        {"<% s = \"x\"; while (true) s += s; %>", "*MB of memory"},
        {"<% s = \"x\".repeat(100000); while (true) out.print(s); %>", "*MB of text*"},
        {"<% f() { f(); } f(); %>", "*more than 100 deep"},
        {"<%=new java.io.File(\"x\")%>", "*templates have no class File"},
        {"<%=Runtime.getRuntime()%>", "*Runtime is not defined"},
        {"<%=\"\".constructor(\"1\")%>", "*String has no method constructor*"},
        {"<%=eval(\"1\")%>", "*there is no method eval*"},
    };
    check(cases, G_N_ELEMENTS(cases), false);
    g_autofree char *brackets = g_strnfill(100000, '(');
    g_autofree char *deep = g_strconcat("<%=", brackets, "%>", NULL);
    g_autofree char *out = rendered(deep);
    g_assert_nonnull(strstr(out, "more than 400 deep"));
}

static void test_scopes(void)
{
    g_autoptr(TemplateScope) scope = template_scope_new();
    g_free(rendered_in(scope, "<% kept = 7; %>"));
    g_autofree char *same = rendered_in(scope, "<%=kept%>");
    g_autofree char *other = rendered("<%=kept%>");
    g_assert_cmpstr(same, ==, "7");
    g_assert_cmpstr(other, ==, "km.yaml:10: kept is not defined");
}

static void test_date_patterns(void)
{
    g_autoptr(GString) out = g_string_new("");
    g_assert_true(moment_append(out, INT64_C(1709212205123456), "EEE d MMMM yy'T''s' hh:mm:ss.SSS a", NULL));
    g_assert_cmpstr(out->str, ==, "Thu 29 February 24T's 01:10:05.123 PM");
    g_assert_false(moment_append(out, 0, "qq", NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/template/java", test_java);
    g_test_add_func("/template/passes", test_passes);
    g_test_add_func("/template/mistakes", test_mistakes);
    g_test_add_func("/template/bounds", test_bounds);
    g_test_add_func("/template/scopes", test_scopes);
    g_test_add_func("/template/date-patterns", test_date_patterns);
    return g_test_run();
}
