package mapiter

import (
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
)

type auditLogger struct{ out io.Writer }

func (l *auditLogger) record(line string) { fmt.Fprintln(l.out, line) }

func (l *auditLogger) Fields(m map[string]int) error {
	for name := range m {
		if _, err := io.WriteString(l.out, name); err != nil {
			return err
		}
	}
	return nil
}

type ledger struct{ out io.Writer }

func (l *ledger) record(line string) { fmt.Fprintln(l.out, line) }

func RecordsEncoded(m map[string]int, audit *auditLogger, book *ledger) {
	logged, _ := xml.Marshal(slices.Collect(maps.Keys(m)))
	audit.record(string(logged))
	booked, _ := xml.Marshal(slices.Collect(maps.Keys(m))) // want `reaches the encoder`
	book.record(string(booked))
}

func WritesToTheirWriters(m map[string]int, audit *auditLogger, book *ledger) {
	for name := range m {
		fmt.Fprintln(audit.out, name)
	}
	for name := range m { // want `reaches the output`
		fmt.Fprintln(book.out, name)
	}
}

func Warns(m map[string]int, out io.Writer) {
	for name := range m {
		fmt.Fprintf(out, "warning: %s is unused\n", name)
		fmt.Println("[DEBUG]", name)
	}
	for name, n := range m { // want `reaches the output`
		fmt.Fprintf(out, "warnings of %s: %d\n", name, n)
	}
}
