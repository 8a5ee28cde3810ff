package parts

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/proof"
)

// setFlags sets the analyzers' flags from a list that is spelled as for go vet.
func setFlags(list string) error {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolFunc("doubtful", "", func(value string) error { return finding.SetDoubtful(analyzers.All, value) })
	for _, a := range analyzers.All {
		flags.BoolFunc(a.Name, "", func(string) error { return fmt.Errorf("switch %s with gopls's setting analyses", a.Name) })
		a.Flags.VisitAll(func(f *flag.Flag) { flags.Var(f.Value, a.Name+"."+f.Name, f.Usage) })
	}
	words := strings.Fields(list)
	if err := flags.Parse(words); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("%q is not a flag", flags.Arg(0))
	}
	// gopls keys its file cache on the names of the analyzers, and not on their flags.
	// This one has facts, so its name is in the keys of dependencies too.
	hash := sha256.Sum256([]byte(strings.Join(words, " ")))
	proof.Analyzer.Name += fmt.Sprintf("_%x", hash[:8])
	return nil
}
