// Package idiom recognises the habits of Go programmers in syntax: a check for one
// entry, a sort written by hand, two lists that grow side by side.
//
// It sees no values and changes nothing. What it finds is a guess, which packages
// order and interp turn into a doubt.
package idiom
