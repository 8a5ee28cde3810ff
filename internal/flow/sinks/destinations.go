package sinks

import (
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// This file holds the sinks that are no writers, and still keep more than one call's data.

// ReachInTurn sends data to a sink that records its calls one after another, as a workflow's
// history does. One call for each entry of a map is then a leak, as one write is for a stream:
//
//	for id := range orders { workflow.ExecuteActivity(ctx, ship, id) }
func (w *Watcher) ReachInTurn(data heap.Marks, sink leak.Sink) {
	w.Record(nil, data.Each(func(m *heap.Mark) *heap.Mark {
		if m.State != heap.Entry {
			return m
		}
		if !m.Live() || m.Hidden() {
			return nil
		}
		if why, ok := w.OnlyOne(m.Loop); ok {
			return m.Vary(leak.Joined).Dismissed(why)
		}
		return m.Vary(leak.Joined)
	}), sink)
}

// encodedKeys reports a local date in the keys of a map that is encoded. Within one process
// such keys agree, but a machine in another zone that reads the map will look for others.
func (r *Flattener) encodedKeys(keys *heap.Value) {
	if r.Format < model.JSON || r.Format == model.Template || r.TagsOnly {
		return
	}
	dates := keys.Marks.Only(func(m *heap.Mark) bool { return m.State == heap.Varying && m.Src != nil && m.Src.Kind == leak.Zone })
	r.Reach(dates.Doubted(leak.Doubt{Reason: guess.OnPurpose, At: r.At}), leak.Sink{Site: leak.Site{Node: r.At}, Class: model.Hash, Name: r.Name, To: model.EncodedKey})
}
