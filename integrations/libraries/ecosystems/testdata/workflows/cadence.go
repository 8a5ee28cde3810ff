package workflows

import (
	"maps"
	"slices"

	"go.uber.org/cadence/workflow"
)

func cadenceActivities(ctx workflow.Context, orders map[string]int) {
	for id := range orders { // want `error: .* the history that a workflow replays, by workflow.ExecuteActivity`
		workflow.ExecuteActivity(ctx, "ship", id)
	}
}

func cadenceSorted(ctx workflow.Context, orders map[string]int) {
	for _, id := range slices.Sorted(maps.Keys(orders)) {
		workflow.ExecuteActivity(ctx, "ship", id)
	}
}
