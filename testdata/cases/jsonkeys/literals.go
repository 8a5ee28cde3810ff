package jsonkeys

import (
	"crypto/sha256"
	"encoding/gob"

	"example.com/cases/in"
)

type proposal struct {
	Input     string
	Transient map[string]int
}

func CleanMapLeftOut() []byte {
	h := sha256.New()
	p := &proposal{Input: "x", Transient: nil}
	gob.NewEncoder(h).Encode(p)
	gob.NewEncoder(h).Encode(proposal{Input: "y"})
	return h.Sum(nil)
}

func LeakyMapSetLater() []byte {
	h := sha256.New()
	p := &proposal{Input: "x"}
	p.Transient = in.Counts()
	gob.NewEncoder(h).Encode(p) // want `writes the maps in p`
	return h.Sum(nil)
}

func LeakyMapInTheLiteral() []byte {
	h := sha256.New()
	gob.NewEncoder(h).Encode(proposal{"y", in.Counts()}) // want `writes the maps`
	return h.Sum(nil)
}
