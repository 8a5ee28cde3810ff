package jsonkeys

import (
	"maps"
	"slices"

	"example.com/cases/lib"
)

type roster struct {
	Members []string `json:"members"`
	scratch []string
}

func publish(to lib.Client, r *roster) { to.Send(r) }

func publishMembers(to lib.Client, m map[string]int) {
	publish(to, &roster{Members: slices.Collect(maps.Keys(m))}) // want `json tag`
}

func publishWithScratch(to lib.Client, m map[string]int) {
	publish(to, &roster{scratch: slices.Collect(maps.Keys(m))})
}
