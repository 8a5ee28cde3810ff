package mapiter

import (
	"crypto/sha256"
	"fmt"
	"hash"

	"example.com/cases/in"
	"example.com/cases/lib"
)

type digester struct{ name, body hash.Hash }

func (d *digester) restart()     { d.name.Reset() }
func (d *digester) add(s string) { d.name.Write([]byte(s)) }

func CleanResetByAMethod() in.Result {
	d, sums := &digester{name: sha256.New()}, map[string][]byte{}
	for k := range in.Counts() {
		d.restart()
		d.add(k)
		sums[k] = d.name.Sum(nil)
	}
	return in.Hash(fmt.Sprint(sums))
}

func CleanResetInAnotherPackage() in.Result {
	h, sums := sha256.New(), map[string][]byte{}
	for k := range in.Counts() {
		h.Write([]byte(k))
		sums[k] = lib.SumAndReset(h)
	}
	return in.Hash(fmt.Sprint(sums))
}

func LeakyResetOfAnotherHash() in.Result {
	d := &digester{sha256.New(), sha256.New()}
	for k := range in.Counts() { // want `reaches the hash`
		d.restart()
		d.body.Write([]byte(k))
	}
	return in.Hash(string(d.body.Sum(nil)))
}

func LeakyResetBeforeTheLoop() in.Result {
	d := &digester{name: sha256.New()}
	d.restart()
	for k := range in.Counts() { // want `reaches the hash`
		d.add(k)
	}
	return in.Hash(string(d.name.Sum(nil)))
}

func digestAnew(d *digester, m map[string]int) {
	d.restart()
	for k := range m { // want `reaches the hash`
		d.add(k)
	}
}

func LeakyResetOnceInAHelper() in.Result {
	d := &digester{name: sha256.New()}
	digestAnew(d, in.Counts())
	return in.Hash(string(d.name.Sum(nil)))
}
