package jsonkeys

import (
	"maps"
	"slices"

	"example.com/cases/lib"
)

type plan struct {
	Steps []string `json:"steps"`
}

func logPlan(logger lib.Logger, m map[string]int) {
	logger.With("plan", plan{slices.Collect(maps.Keys(m))}).Info("starting")
}

func storePlan(record lib.Record, m map[string]int) {
	record.With("plan", plan{slices.Collect(maps.Keys(m))}) // want `json tag`
}
