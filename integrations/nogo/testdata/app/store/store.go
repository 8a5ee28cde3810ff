// Package store is another package of the user's own module.
package store

import (
	"crypto/sha256"
	"strings"
	"time"
)

func Any(m map[string]int) string {
	for k := range m { // want `map order`
		return k
	}
	return ""
}

// Debug is named like a logger, but the user's own code is read.
func Debug(names []string) { Last = sha256.Sum256([]byte(strings.Join(names, ","))) }

var Last [32]byte

// A Digester has one implementation.
type Digester interface{ Digest(names []string) [32]byte }

type digester struct{}

func (digester) Digest(names []string) [32]byte {
	return sha256.Sum256([]byte(strings.Join(names, ",")))
}

func NewDigester() Digester { return digester{} }

func Stamp() int64 { return time.Now().Unix() }

// A StepLogger is named like a logger too.
type StepLogger struct{ At int64 }

func (l *StepLogger) Info(string) { l.At = time.Now().Unix() }
