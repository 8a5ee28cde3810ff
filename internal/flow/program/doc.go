// Package program holds what outlasts the interpretation of one function: the
// functions of the package with their results, the functions that they call, and
// what has been learned about types.
package program
