// Package workflows holds workflows for Temporal and Cadence.
package workflows

import (
	"maps"
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"
)

func activities(ctx workflow.Context, orders map[string]int) error {
	for id := range orders { // want `error: .* reaches the history that a workflow replays, by workflow.ExecuteActivity`
		if err := workflow.ExecuteActivity(ctx, "ship", id).Get(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

func activitiesByKey(ctx workflow.Context, orders map[string]int) {
	for _, id := range workflow.DeterministicKeys(orders) {
		workflow.ExecuteActivity(ctx, "ship", id)
	}
}

func argument(ctx workflow.Context, orders map[string]int) {
	workflow.ExecuteActivity(ctx, "ship", slices.Collect(maps.Keys(orders))) // want `error: .* the history that a workflow replays`
}

func mapAsArgument(ctx workflow.Context, orders map[string]int) {
	workflow.ExecuteActivity(ctx, "ship", orders)
}

func children(ctx workflow.Context, orders map[string]int) {
	for id := range orders { // want `error: .* by workflow.ExecuteChildWorkflow`
		workflow.ExecuteChildWorkflow(workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{WorkflowID: id}), "order")
	}
}

func timers(ctx workflow.Context, delays map[string]time.Duration) {
	for _, delay := range delays { // want `error: .* by workflow.NewTimer`
		workflow.NewTimer(ctx, delay)
	}
}

type reminders struct{ delays map[string]time.Duration }

func (r *reminders) cancel(id string) { delete(r.delays, id) }

// While one coroutine sleeps, another may cancel a reminder. So the fix must skip the keys that are gone.
func (r *reminders) wait(ctx workflow.Context) {
	for _, delay := range r.delays { // want `error: .* by workflow.Sleep .* continue`
		_ = workflow.Sleep(ctx, delay)
	}
}

func waitForShared(ctx workflow.Context, shared *struct{ Delays map[string]time.Duration }) {
	for _, delay := range shared.Delays { // want `error: .* by workflow.Sleep .* continue`
		_ = workflow.Sleep(ctx, delay)
	}
}

func notify(ctx workflow.Context, id string) {
	workflow.SignalExternalWorkflow(ctx, id, "", "done", nil)
}

func signals(ctx workflow.Context, waiting map[string]bool) {
	for id := range waiting { // want `error: .* by workflow.SignalExternalWorkflow`
		workflow.Go(ctx, func(ctx workflow.Context) { notify(ctx, id) })
	}
}

func recorded(ctx workflow.Context, orders map[string]int) {
	var ids []string
	_ = workflow.SideEffect(ctx, func(workflow.Context) any { return slices.Collect(maps.Keys(orders)) }).Get(&ids)
	for _, id := range ids {
		workflow.ExecuteActivity(ctx, "ship", id)
	}
}
