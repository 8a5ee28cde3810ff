package generator

import (
	"math/rand/v2"
	"strings"
)

// newChange returns the part of a loop that changes the map under it: an edit,
// and a route by which the loop comes to make it.
func newChange(random *rand.Rand) fragment {
	edit, route := pick(random, edits), pick(random, routes)
	code := strings.ReplaceAll(edit.code, "@map", route.target)
	fill := strings.NewReplacer("@edit", code).Replace
	return fragment{name: edit.name + " " + route.name, before: fill(route.before), round: fill(route.round), decls: fill(route.decls)}
}

// An edit changes @map in the round of the key k.
type edit struct{ name, code string }

var edits = []edit{
	{"delete the current key", "delete(@map, k)"},
	{"delete another key", "delete(@map, in.Rival(k))"},
	{"delete a constant key", `delete(@map, "bear")`},
	{"delete in another package", "lib.Drop(@map, in.Rival(k))"},
	{"delete by a test", "maps.DeleteFunc(@map, func(other string, _ int) bool { return len(other) > len(k) })"},
	{"clear", `if k == "ant" { clear(@map) }`},
	{"update the current value", "@map[k] += 10"},
	{"update another value", "@map[in.Rival(k)] += 10"},
	{"zero another value", "@map[in.Rival(k)] = 0"},
	{"insert", `if len(k) == 3 { @map[k+"-new"] = 7 }`},
	{"insert by copying", `maps.Copy(@map, map[string]int{"new": len(k)})`},
	{"rename", `if len(k) == 3 { @map[k+"-new"] = @map[k]; delete(@map, k) }`},
	{"replace the map", "@map = map[string]int{k: 9}"},
	{"delete and replace the map", "delete(@map, in.Rival(k))\n@map = map[string]int{k: 9}"},
}

// A route makes the @edit, and knows the map there as target.
type route struct {
	fragment
	target string
}

var routes = []route{
	{fragment{name: "directly", round: "@edit"}, "@map"},
	{fragment{name: "directly", round: "@edit"}, "@map"},
	{fragment{name: "through an alias", before: "$alias := @map\n_ = $alias", round: "@edit"}, "$alias"},
	{fragment{name: "through a pointer", before: "$held := @map\n$ref := &$held", round: "@edit"}, "(*$ref)"},
	{fragment{name: "through a closure", before: "$change := func(k string) {\n@edit\n}", round: "$change(k)"}, "@map"},
	{fragment{name: "through a callback", round: "lib.Call(func(k string) {\n@edit\n}, k)"}, "@map"},
	{fragment{name: "through a deferred call", round: "func() {\ndefer func() {\n@edit\n}()\n}()"}, "@map"},
	{fragment{name: "through a hook in a field", before: "$hooks := struct{ visit func(string) }{func(k string) {\n@edit\n}}", round: "$hooks.visit(k)"}, "@map"},
	{fragment{name: "through a helper", round: "$change(@map, k)", decls: "func $change(m map[string]int, k string) {\n@edit\n}"}, "m"},
	{fragment{name: "through two helpers", round: "$relay(k, @map)",
		decls: "func $relay(k string, m map[string]int) { $change(m, k) }\nfunc $change(m map[string]int, k string) {\n@edit\n}"}, "m"},
	{fragment{name: "through a global", before: "$shared = @map", round: "$change(k)",
		decls: "var $shared map[string]int\nfunc $change(k string) {\n@edit\n}"}, "$shared"},
	{fragment{name: "through a method", before: "$store := &$keeper{@map}", round: "$store.change(k)", decls: keeper}, "s.m"},
	{fragment{name: "through a method value", before: "$change := (&$keeper{@map}).change", round: "$change(k)", decls: keeper}, "s.m"},
	{fragment{name: "through an interface", before: "var $store interface{ change(string) } = &$keeper{@map}", round: "$store.change(k)", decls: keeper}, "s.m"},
}

const keeper = "type $keeper struct{ m map[string]int }\nfunc (s *$keeper) change(k string) {\n@edit\n}"
