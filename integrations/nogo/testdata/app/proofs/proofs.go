// Package proofs has marked functions that call into this module and another.
package proofs

import (
	"time"

	"example.com/app/store"
	"example.com/lib/workflow"
)

//detvet:deterministic
func Own() int64 {
	return store.Stamp() // want `clock`
}

//detvet:deterministic
func Dependency() int64 {
	return workflow.Stamp(nil) // want `clock`
}

//detvet:deterministic
func OwnTypeNamedLikeALogger() int64 {
	var l store.StepLogger
	l.Info("start") // want `clock`
	return l.At
}

// These are marked only by the flag takes.

func Wait(workflow.Context) int64 { return time.Now().Unix() }

func WaitInADependency(ctx workflow.Context) int64 { return workflow.Stamp(ctx) }
