package main

import (
	"crypto/sha256"
	"fmt"
)

func input() map[string]int {
	return map[string]int{"a": 2, "b": 2, "c": 2, "d": 1, "e": 1, "f": 1, "g": 2, "h": 2, "i": 1}
}

func digest(text string) { fmt.Printf("%x\n", sha256.Sum256([]byte(text))) }

var leaks = []func(map[string]int){
	valueOnly, assigned, shadowed, setsOwnEntry, collected, afterAHeader, generic[string, int], collect, sequence,
	threeWay, oneSided, before123, before122, sharedValueCopied, sideBySide, pairs, twoLoops, nested, structKeys, arrayKeys,
	valuesByKey, valuesIntoSort, entriesSequence, listedByHelper, listedInOtherPackage, floatKeys, valuesOfUnorderedKeys,
	deletesAhead, deletesOwnKey, deletesInCallee, callsBack, callsBackOnPrivateMap, deletesFromOtherMap, replacedInLoop,
	deletedByOtherPackage, drains, deletedByHandler, replacedBetweenRounds, literalWithCallback, onlyOtherImports,
}

func main() {
	for _, f := range leaks {
		f(input())
	}
	evaluatedOnce()
	zone()
	gathered()
	received()
	twoGroups()
	fmt.Println(Joined(input()))
}
