package main

import (
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

const thirdPartyRoles = `
-- go.mod --
module m

go 1.26

require example.com/sdk v1.0.0

replace example.com/sdk => ./sdk
-- sdk/go.mod --
module example.com/sdk

go 1.26
-- sdk/sdk.go --
package sdk

type Writer interface{ Put(key, value []string) }

type Store interface {
	Writer
	List() []string
}

type Client struct{}

func (*Client) Publish(topics []string) {}
func (*Client) Subscribe(topics []string) {}

type Queue[T any] struct{}

func (Queue[T]) Push(item T) {}

func Send[T any](item T) {}
func Arrange(list []string) {}
-- rules/rules.go --
package rules

import "example.com/sdk"

//detvet:sink key
var _ = sdk.Store.Put

//detvet:sink
var (
	_ = (*sdk.Client).Publish
	_ = sdk.Send[int]
	_ = sdk.Queue[int].Push
)

var (
	_ = sdk.Store.List //detvet:unordered

	//detvet:sorts list
	_ = sdk.Arrange
)

func here(s sdk.Store) { s.Put(s.List(), nil) } // want
-- middle/middle.go --
package middle

import _ "m/rules"
-- direct/direct.go --
package direct

import (
	"example.com/sdk"

	_ "m/rules"
)

func key(s sdk.Store)                      { s.Put(s.List(), nil) } // want
func value(s sdk.Store)                    { s.Put(nil, s.List()) }
func embedded(s sdk.Store, w sdk.Writer)   { w.Put(s.List(), nil) } // want
func method(s sdk.Store, c *sdk.Client)    { c.Publish(s.List()) } // want
func neighbour(s sdk.Store, c *sdk.Client) { c.Subscribe(s.List()) }
func generic(s sdk.Store)                  { sdk.Send(s.List()) } // want
func ofGeneric(s sdk.Store)                { sdk.Queue[[]string]{}.Push(s.List()) } // want
func sorted(s sdk.Store)                   { list := s.List(); sdk.Arrange(list); sdk.Send(list) }
-- indirect/indirect.go --
package indirect

import (
	"example.com/sdk"

	_ "m/middle"
)

func key(s sdk.Store) { s.Put(s.List(), nil) } // want
-- apart/apart.go --
package apart

import "example.com/sdk"

func key(s sdk.Store) { s.Put(s.List(), nil) }
`

func TestRolesOfThirdPartiesFollowImports(t *testing.T) {
	dir := testtool.Module(t, thirdPartyRoles)
	testtool.Run(t, dir, "go", "vet", "-vettool="+detvet, "./...").ExpectPlaces(t, dir, testtool.Wanted(t, dir)...)
}
