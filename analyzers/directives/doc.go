// Package directives defines an Analyzer that checks //detvet: comments.
//
// # Analyzer directives
//
// directives: report detvet directives that do nothing
//
// A directive is reported, with the cause, if it has no reason or an unknown
// word, if it names a parameter or a result that is not there, or if it stands
// where it can have no effect:
//
//	//detvet:ignore
//	for name := range set { // wrong: no reason is given
//
// Say why the order does no harm:
//
//	//detvet:ignore the reader builds a set again
//	for name := range set { // right
//
// With the flag -directives.unused, an ignore that silences nothing is
// reported too.
package directives
