package policy

import (
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// Severity judges the harm of a flow by its sink, and by what the order has become.
func Severity(f leak.Flow) leak.Severity {
	switch sink := f.Sink; {
	case sink.Class == model.Log:
		return leak.Note
	case f.Source.Kind == leak.CallerOrder: // one build gives one result for one order of the input
		return leak.Warning
	case sink.Class == model.Hash, sink.Class == model.Cut, sink.Class == model.Compare:
		return leak.Error
	case sink.To.IsState():
		return leak.Error
	case f.How == leak.Limited, f.How == leak.Deduped: // which entries are kept
		return leak.Error
	case f.Source.Kind == leak.Encoder && !f.Source.JSON:
		return leak.Note
	case sink.Class == model.Encode, f.Selects(), f.How == leak.Numbered:
		return leak.Warning
	case sink.Class == model.Text && guess.IsForPeople(sink.Name), sink.IsPrinted:
		return leak.Note
	}
	return leak.Warning
}
