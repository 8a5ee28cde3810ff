// Package proofs is checked with the manual's recipes for -deterministic.takes. A line that must be refused ends in "// refused `PATTERN`".
package proofs

import (
	"math/rand/v2"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

func Ship(id string) (time.Time, error) { return time.Now(), nil }

func Order(ctx workflow.Context, items map[string]int) (total int, err error) {
	ctx, cancel := workflow.WithCancel(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: time.Minute,
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: 3},
	}))
	defer cancel()
	for id, count := range items {
		workflow.GetLogger(ctx).Info("ordered", "id", id, "at", time.Now())
		total += count
	}
	var ticket int
	if err := workflow.SideEffect(ctx, func(workflow.Context) any { return rand.Int() }).Get(&ticket); err != nil {
		return 0, err
	}
	for _, id := range workflow.DeterministicKeys(items) {
		workflow.NewSelector(ctx).
			AddFuture(workflow.ExecuteActivity(ctx, Ship, id, workflow.Now(ctx)), func(f workflow.Future) { err = f.Get(ctx, nil) }).
			AddReceive(workflow.GetSignalChannel(ctx, "stop"), func(c workflow.ReceiveChannel, _ bool) { c.Receive(ctx, nil) }).
			Select(ctx)
	}
	return total, err
}

func OrderInMapOrder(ctx workflow.Context, items map[string]int) {
	for id := range items { // refused `map order of items may matter: workflow.ExecuteActivity`
		workflow.ExecuteActivity(ctx, Ship, id)
	}
}

func isLate(deadline time.Time) bool {
	return time.Now().After(deadline) // refused `Remind must be deterministic, but time.Now reads the clock, by way of isLate`
}

func Remind(ctx workflow.Context, deadline time.Time) {
	if isLate(deadline) {
		go workflow.ExecuteActivity(ctx, Ship, "reminder") // refused `the timing of a goroutine`
	}
}
