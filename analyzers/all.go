// Package analyzers lists detvet's analyzers, for programs that host them.
package analyzers

import (
	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/analyzers/deterministic"
	"github.com/detvet/detvet/analyzers/directives"
	"github.com/detvet/detvet/analyzers/fanin"
	"github.com/detvet/detvet/analyzers/jsonkeys"
	"github.com/detvet/detvet/analyzers/keydrift"
	"github.com/detvet/detvet/analyzers/mapiter"
	"github.com/detvet/detvet/analyzers/tiesort"
)

// All holds every analyzer. Later releases may add to it.
var All = []*analysis.Analyzer{
	mapiter.Analyzer,
	tiesort.Analyzer,
	jsonkeys.Analyzer,
	fanin.Analyzer,
	keydrift.Analyzer,
	directives.Analyzer,
	deterministic.Analyzer,
}
