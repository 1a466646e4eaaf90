// Java's operators and common classes, for templates that src/km/java has translated. A String, a boolean, an integer
// and an array are JavaScript's own; any other value is an Instance. The functions tick, write, odiRef, paste, cut,
// plain and uuid are in C.

var at = 0; // where in the template the running statement starts
var depth = 0;
var scopes = Object.create(null);

function table(members) { return Object.setPrototypeOf(members, null); }
function fail(message) { throw new Error(message); }

function runTemplate(compiled, scope) {
    compiled[0](scopes[scope] || (scopes[scope] = table({})), compiled[1]);
}

// Values

function Instance(type, value) { this.type = type; this.value = value; }
Instance.prototype.toString = function () { return text(this); };

function typeOf(x) {
    switch (typeof x) {
    case "string": return "String";
    case "number": return "Integer";
    case "boolean": return "Boolean";
    }
    return x == null ? "null" : x.type || "Array";
}

function text(x) {
    switch (typeOf(x)) {
    case "String": return x;
    case "Integer": case "Boolean": return String(x);
    case "null": return "null";
    case "Double": return x.value % 1 === 0 ? x.value.toFixed(1) : String(x.value);
    case "Character": return String.fromCharCode(x.value);
    case "Array": return "[" + joined(", ", x) + "]";
    case "List": return text(x.value);
    }
    return typeof x.value === "string" ? x.value : x.type;
}

function joined(separator, items) {
    return items.map(function (item) { tick(); return text(item); }).join(text(separator));
}

function whole(n) { return Math.abs(n) <= 9007199254740991 ? n + 0 : fail("a number is too large for a template"); }
function real(n) { return new Instance("Double", n); }
function toCharacter(x) { return new Instance("Character", typeof x === "string" ? x.charCodeAt(0) : number(x) & 65535); }
function isReal(x) { return typeOf(x) === "Double"; }

function number(x) {
    if (typeof x === "number") return x;
    return x != null && typeof x.value === "number" ? x.value : fail("expected a number, not " + described(x));
}

function described(x) { return x == null ? "null" : "the " + typeOf(x) + " \"" + text(x) + "\""; }
function holds(x) { return typeof x === "boolean" ? x : fail("expected true or false, not " + described(x)); }
function array(x) { return Array.isArray(x) ? x : fail("expected an array, not " + described(x)); }
function elements(x) { return array(typeOf(x) === "List" ? x.value : x).slice(); }
function key(x) { return typeof x === "string" ? plain(x) : x != null && typeof x.value === "number" ? x.value : x; }
function show(x) { write(typeof x === "string" ? x : text(x)); }

function toInteger(x) {
    if (typeof x !== "string") return whole(Math.trunc(number(x)));
    return /^[-+]?\d+$/.test(x) ? whole(Number(x)) : fail("\"" + x + "\" is not an integer");
}

function toReal(x) {
    if (typeof x !== "string") return real(number(x));
    return x.trim() && !isNaN(Number(x)) ? real(Number(x)) : fail("\"" + x + "\" is not a number");
}

function toBoolean(x) { return text(x).toLowerCase() === "true"; }

var primitives = table({byte: toInteger, short: toInteger, int: toInteger, long: toInteger, float: toReal,
                        double: toReal, char: toCharacter, boolean: holds});

function cast(type, x) { return primitives[type] ? primitives[type](x) : x; }
function initial(type) { return type === "boolean" ? false : primitives[type] ? cast(type, 0) : null; }

// A bare #name is a number where it reads as one.
function variable(name) {
    var value = paste(name);
    if (value === name) fail(name + " is not a variable");
    return /^-?\d{1,15}$/.test(value) ? Number(value) : /^-?\d+\.\d+$/.test(value) ? toReal(value) : value;
}

// Operators

function arithmetic(a, b, result) { return isReal(a) || isReal(b) ? real(result) : whole(Math.trunc(result)); }
function divisor(a, b) { return number(b) || isReal(a) || isReal(b) ? number(b) : fail("division by zero"); }

function plus(a, b) {
    if (typeof a === "string" || typeof b === "string") return text(a) + text(b);
    return arithmetic(a, b, number(a) + number(b));
}

function minus(a, b) { return arithmetic(a, b, number(a) - number(b)); }
function times(a, b) { return arithmetic(a, b, number(a) * number(b)); }
function divide(a, b) { return arithmetic(a, b, number(a) / divisor(a, b)); }
function remainder(a, b) { return arithmetic(a, b, number(a) % divisor(a, b)); }
function same(a, b) { return a === b || key(a) === key(b); }
function differ(a, b) { return !same(a, b); }
function below(a, b) { return number(a) < number(b); }
function above(a, b) { return number(a) > number(b); }
function atMost(a, b) { return number(a) <= number(b); }
function atLeast(a, b) { return number(a) >= number(b); }
function both(a, b) { return typeof a === "boolean" ? a && holds(b) : number(a) & number(b); }
function either(a, b) { return typeof a === "boolean" ? a || holds(b) : number(a) | number(b); }
function oneOf(a, b) { return typeof a === "boolean" ? a !== holds(b) : number(a) ^ number(b); }

// Variables. A method's own are in an object whose prototype holds those of the module.

function within(index, length) {
    return number(index) >= 0 && number(index) < length ? number(index) : fail("the index " + index + " is out of range");
}

function get(holder, name) {
    if (Array.isArray(holder)) return holder[within(name, holder.length)];
    if (name in holder) return holder[name];
    return statics[name] ? new Instance("Class", name) : fail(name + " is not defined");
}

function put(holder, name, operator, value) {
    if (operator) value = operator(get(holder, name), value);
    if (Array.isArray(holder)) return (holder[within(name, holder.length)] = value);
    while (name in holder && !Object.prototype.hasOwnProperty.call(holder, name)) holder = Object.getPrototypeOf(holder);
    return (holder[name] = isReal(holder[name]) && typeof value === "number" ? real(value) : value);
}

function inc(holder, name, step, givesOld) {
    var old = get(holder, name), next = typeOf(old) === "Character" ? toCharacter(old.value + step) : minus(old, -step);
    put(holder, name, null, next);
    return givesOld ? old : next;
}

function declare(v, type, name, value) { v[name] = value === undefined ? initial(type) : cast(type, value); }

function define(v, name, parameters, body) {
    v[name + "/" + parameters.length] = function (values) {
        var own = Object.create(v), caller = at;
        tick();
        parameters.forEach(function (parameter, i) { declare(own, parameter[0], parameter[1], values[i]); });
        if (depth >= 100) fail("methods call each other more than 100 deep");
        try {
            depth++;
            var result = body(own);
        } finally {
            depth--;
        }
        at = caller;
        return result === undefined ? null : result;
    };
}

function invoke(v, name, values) {
    return (v[name + "/" + values.length] || fail("there is no method " + name + " with these arguments"))(values);
}

function raise(exception) {
    var error = new Error(text(exception));
    error.raised = true;
    throw error;
}

function caught(error) {
    tick();
    return new Instance("Exception", String(error.message));
}

// Classes

function newArray(type, size) {
    for (var items = []; items.length < number(size); tick()) items.push(initial(type));
    return items;
}

function newBuffer(start) { return new Instance("StringBuffer", typeof start === "string" ? start : ""); }
function newList(start) { return new Instance("List", typeof start === "object" ? elements(start) : []); }
function newMap() { return new Instance("Map", {keys: [], values: table({})}); }

var constructors = table({
    String: function (x) { return x === undefined ? "" : text(x); },
    Integer: toInteger, Long: toInteger, Short: toInteger, Double: toReal, Float: toReal, Boolean: toBoolean,
    Character: toCharacter, StringBuffer: newBuffer, StringBuilder: newBuffer,
    ArrayList: newList, LinkedList: newList, Vector: newList,
    HashMap: newMap, LinkedHashMap: newMap, Hashtable: newMap,
    Date: function () { return new Instance("Date", odiRef(at, "getSysDate", [])); },
    SimpleDateFormat: function (pattern) { return new Instance("DateFormat", text(pattern)); }
});

function create(type, values) {
    if (/(Exception|Error)$/.test(type)) return new Instance("Exception", values.length ? joined(": ", values) : type);
    return (constructors[type] || fail("templates have no class " + type)).apply(null, values);
}

function replaced(s, pattern, replacement, all) {
    var pieces = cut(s, text(pattern)), width = pieces.groups + 2, out = [], i;
    function expand(escape, group, character) {
        return group ? pieces[i + 1 + within(Number(group), width - 1)] : character;
    }
    for (i = 0; i + 1 < pieces.length; i += width)
        out.push(pieces[i], all || !i ? text(replacement).replace(/\$(\d)|\\([^])/g, expand) : pieces[i + 1]);
    return out.join("") + pieces[i];
}

function split(s, pattern, limit) {
    var pieces = cut(s, text(pattern)), width = pieces.groups + 2, parts = [""];
    for (var i = 0; i + 1 < pieces.length; i += width) {
        var full = limit > 0 && parts.length >= limit;
        parts[parts.length - 1] += pieces[i] + (full ? pieces[i + 1] : "");
        if (!full && (i || pieces[0] || pieces[1])) parts.push("");
    }
    parts[parts.length - 1] += pieces[i];
    while (!limit && s && parts[parts.length - 1] === "") parts.pop();
    return parts;
}

function replacedText(s, old, fresh) {
    var rest = 0;
    return plain(s).split(sought(old)).map(function (part) {
        var start = rest;
        rest += part.length + text(old).length;
        return s.substr(start, part.length);
    }).join(text(fresh));
}

function substring(s, start, end) {
    end = end === undefined ? s.length : within(end, s.length + 1);
    return s.substring(within(start, end + 1), end);
}

function formatted(pattern) {
    var values = Array.prototype.slice.call(arguments, 1);
    return text(pattern).replace(/%([-0]?)(\d{0,4})(?:\.(\d))?(.)/g, function (all, flag, width, digits, kind) {
        if (kind === "%" || kind === "n") return kind === "n" ? "\n" : "%";
        if (!values.length || "sdf".indexOf(kind) < 0) fail("the format " + all + " has no value, or is not supported");
        var value = kind === "f" ? number(values.shift()).toFixed(digits || 6) : text(values.shift());
        var padding = (flag === "0" ? "0" : " ").repeat(Math.max(width - value.length, 0));
        return flag === "-" ? value + padding : flag ? value.replace(/^-?/, "$&" + padding) : padding + value;
    });
}

function sought(x) { return plain(typeof x === "number" ? String.fromCharCode(x) : text(x)); }
function compared(a, b) { return key(a) < key(b) ? -1 : key(a) > key(b) ? 1 : 0; }
function position(items, x) { return items.map(key).indexOf(key(x)); }
function nothing() { return null; }

var numberMethods = table({intValue: toInteger, longValue: toInteger, doubleValue: toReal, floatValue: toReal});

// Each takes the object first.
var methods = table({
    Object: table({equals: same, toString: text, compareTo: compared}),
    String: table({
        length: function (s) { return s.length; },
        isEmpty: function (s) { return !s; },
        equalsIgnoreCase: function (s, x) { return x != null && plain(s).toLowerCase() === sought(x).toLowerCase(); },
        trim: function (s) { return s.trim(); },
        toUpperCase: function (s) { return s.toUpperCase(); },
        toLowerCase: function (s) { return s.toLowerCase(); },
        charAt: function (s, i) { return toCharacter(plain(s.charAt(within(i, s.length)))); },
        toCharArray: function (s) { return plain(s).split("").map(toCharacter); },
        indexOf: function (s, x, from) { return plain(s).indexOf(sought(x), from); },
        lastIndexOf: function (s, x, from) { return plain(s).lastIndexOf(sought(x), from); },
        contains: function (s, x) { return plain(s).indexOf(sought(x)) >= 0; },
        startsWith: function (s, x, from) { return plain(s).startsWith(sought(x), from); },
        endsWith: function (s, x) { return plain(s).endsWith(sought(x)); },
        concat: plus, substring: substring, replace: replacedText, split: split,
        repeat: function (s, count) { return s.repeat(number(count)); },
        replaceAll: function (s, pattern, replacement) { return replaced(s, pattern, replacement, true); },
        replaceFirst: function (s, pattern, replacement) { return replaced(s, pattern, replacement, false); },
        matches: function (s, pattern) { return cut(s, "\\A(?:" + text(pattern) + ")\\z").length > 1; }
    }),
    Integer: numberMethods,
    Double: numberMethods,
    Boolean: table({booleanValue: holds}),
    Character: table({charValue: toCharacter}),
    StringBuffer: table({
        append: function (b, x) { b.value += text(x); return b; },
        insert: function (b, i, x) { b.value = substring(b.value, 0, i) + text(x) + substring(b.value, i); return b; },
        setLength: function (b, length) { b.value = substring(b.value, 0, length); },
        deleteCharAt: function (b, i) { b.value = substring(b.value, 0, i) + substring(b.value, i + 1); return b; }
    }),
    List: table({
        add: function (l, x, y) { y === undefined ? l.value.push(x) : l.value.splice(number(x), 0, y); return true; },
        get: function (l, i) { return get(l.value, i); },
        set: function (l, i, x) { return put(l.value, i, null, x); },
        size: function (l) { return l.value.length; },
        isEmpty: function (l) { return !l.value.length; },
        contains: function (l, x) { return position(l.value, x) >= 0; },
        indexOf: function (l, x) { return position(l.value, x); },
        toArray: elements
    }),
    Map: table({
        put: function (m, name, x) {
            if (!(sought(text(name)) in m.value.values)) m.value.keys.push(name);
            m.value.values[sought(text(name))] = x;
        },
        get: function (m, name) { return m.value.values[sought(text(name))]; },
        containsKey: function (m, name) { return sought(text(name)) in m.value.values; },
        keySet: function (m) { return newList(m.value.keys); },
        size: function (m) { return m.value.keys.length; }
    }),
    Exception: table({getMessage: text, printStackTrace: nothing}),
    DateFormat: table({format: function (f) { return odiRef(at, "getSysDate", [f.value]); }})
});

var integerStatics = table({parseInt: toInteger, parseLong: toInteger, valueOf: toInteger, toString: text});
var properties = table({"line.separator": "\n", "file.separator": "/", "path.separator": ":", "file.encoding": "UTF-8"});

var statics = table({
    out: table({print: show, println: function (x) { show(x === undefined ? "" : x); write("\n"); }}),
    Integer: integerStatics,
    Long: integerStatics,
    Double: table({parseDouble: toReal, valueOf: toReal, toString: text}),
    Boolean: table({parseBoolean: toBoolean, valueOf: toBoolean, toString: text}),
    Character: table({toString: text}),
    String: table({
        valueOf: text, format: formatted,
        join: function (separator, first) {
            return joined(separator, typeof first === "object" ? elements(first) : Array.prototype.slice.call(arguments, 1));
        }
    }),
    Arrays: table({asList: function (x) { return newList(Array.isArray(x) ? x : Array.prototype.slice.call(arguments)); }}),
    Math: table({
        min: function (a, b) { return arithmetic(a, b, Math.min(number(a), number(b))); },
        max: function (a, b) { return arithmetic(a, b, Math.max(number(a), number(b))); },
        abs: function (a) { return arithmetic(a, a, Math.abs(number(a))); },
        round: function (a) { return whole(Math.round(number(a))); },
        floor: function (a) { return real(Math.floor(number(a))); },
        ceil: function (a) { return real(Math.ceil(number(a))); },
        pow: function (a, b) { return real(Math.pow(number(a), number(b))); },
        random: function () { return real(Math.random()); }
    }),
    UUID: table({randomUUID: uuid}),
    System: table({
        currentTimeMillis: function () { return Date.now(); },
        lineSeparator: function () { return "\n"; },
        getProperty: function (name, absent) { return properties[text(name)] || absent; }
    }),
    Console: table({print: nothing, println: nothing})
});

function field(x, name) {
    if (name === "length" && Array.isArray(x)) return x.length;
    if (typeOf(x) === "Class" && x.value === "System" && (name === "out" || name === "err"))
        return new Instance("Class", "Console");
    return fail(typeOf(x) + " has no field " + name);
}

function method(x, name, values) {
    var type = typeOf(x), found = type === "Class" ? statics[x.value][name] : methods[type] && methods[type][name];
    if (!found && type === "StringBuffer") return method(x.value, name, values);
    if (!found && type !== "Class" && type !== "null") found = methods.Object[name];
    if (!found) fail((type === "Class" ? x.value : type) + " has no method " + name + " in templates");
    var result = found.apply(null, type === "Class" ? values : [x].concat(values));
    return result === undefined ? null : result;
}
