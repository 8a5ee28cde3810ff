// Package syntax holds small questions about go/ast and go/types.
package syntax
