// Package modules has findings that depend on which module a callee is in.
package modules

import (
	"crypto/sha256"
	"strings"

	"example.com/app/store"
	"example.com/lib/sets"
)

func ListOfADependency(m map[string]int) [32]byte {
	return sha256.Sum256([]byte(strings.Join(sets.Keys(m), ","))) // want `map order`
}

func PickOfADependency(m map[string]int) [32]byte {
	return sha256.Sum256([]byte(sets.Any(m)))
}

func OwnPick(m map[string]int) [32]byte {
	return sha256.Sum256([]byte(store.Any(m))) // want `map order`
}

func OwnFunctionNamedLikeALogger(m map[string]int) {
	store.Debug(sets.Keys(m)) // want `map order`
}

func OwnInterface(d store.Digester, m map[string]int) [32]byte {
	return d.Digest(sets.Keys(m)) // want `map order`
}
