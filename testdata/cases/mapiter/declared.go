package mapiter

import (
	"strings"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func declaredSink() {
	lib.Remember(strings.Join(lib.Keys(in.Counts()), ",")) // want `the declared sink lib.Remember`
	lib.Remember(strings.Join(in.Names(), ","))
}

func declaredMethods(s lib.Store) {
	s.Put(s.List()) // want `the unspecified order of lib.Store.List reaches the declared sink`
	names := s.List()
	lib.Arrange(names)
	s.Put(names)
}

func ignored() {
	in.Hash(lib.Ignored(in.Counts())...)
	in.Hash(lib.Keys(in.Counts())...) //detvet:ignore at the end of the line
	// DetVet: ignore	on the line above, as people type it
	in.Hash(lib.Keys(in.Counts())...)
	in.Hash(lib.Keys(in.Counts())...) //nolint:all //detvet:ignore after another directive
	in.Hash(lib.Keys(in.Counts())...) // want `map order of m .* reaches the hash in sha256\.Sum256`
}

//detvet:ignore the whole function
func ignoredFunction() { in.Hash(lib.Keys(in.Counts())...) }
