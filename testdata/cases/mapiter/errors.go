package mapiter

import (
	"fmt"

	"example.com/cases/in"
)

type positioned interface {
	error
	Lines() []string
}

type liner interface{ Lines() []string }

type complaints []string

func (c complaints) Error() string   { return "complaints" }
func (c complaints) Lines() []string { return c }

func complain() (all complaints) {
	for name := range in.Counts() {
		all = append(all, name)
	}
	return all
}

func asError() positioned { return complain() }
func asList() liner      { return complain() }

func CleanOwnErrorType() string {
	if err := asError(); len(err.Lines()) > 100 {
		return fmt.Sprint(err.Lines())
	}
	return "tolerable"
}

func LeakyListBehindAnInterface() string {
	return fmt.Sprint(asList().Lines()) // want `map order`
}
