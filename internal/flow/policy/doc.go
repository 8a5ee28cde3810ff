// Package policy judges a mark that has reached a sink.
//
// [Judge] first asks the facts whether the mark can show there at all, and then adds
// the doubts that rest on the whole way, such as its length or its audience. A leak
// with no doubt is reported, and any other is withheld.
package policy
