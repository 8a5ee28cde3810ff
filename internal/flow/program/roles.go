package program

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/model"
)

// A RolesFact carries what directives declare about functions of other packages:
//
//	//detvet:sink key
//	var _ = cache.Store.Put
//
// A package may attach a fact only to its own objects, so this one goes by name. And go vet
// shows a package's facts only to those that import it directly, so each hands on all that it gets.
type RolesFact struct {
	Claims []NamedClaim // sorted, with no repeats
}

// A NamedClaim is a claim about the function "path.Func" or the method "path.Type.Method".
type NamedClaim struct {
	Func string
	directive.Claim
}

func (*RolesFact) AFact() {}

func (f *RolesFact) String() string { return fmt.Sprintf("%d claims", len(f.Claims)) }

func fullName(fn *types.Func) string { return fn.Pkg().Path() + "." + model.Name(fn) }

// addTo returns a function's role with the claims that the fact has about it.
func (f *RolesFact) addTo(role directive.Role, fn *types.Func) directive.Role {
	if len(f.Claims) == 0 || fn.Pkg() == nil {
		return role
	}
	name := fullName(fn)
	i, _ := slices.BinarySearchFunc(f.Claims, name, func(c NamedClaim, name string) int { return cmp.Compare(c.Func, name) })
	for ; i < len(f.Claims) && f.Claims[i].Func == name; i++ {
		role = append(slices.Clip(role), f.Claims[i].Claim)
	}
	return role
}

// assignRoles applies the directives of the package, and those of its dependencies.
func (p *Package) assignRoles() {
	var claims []NamedClaim
	for _, fact := range p.facts.roles {
		claims = append(claims, fact.Claims...)
	}
	for _, d := range p.Directives.Roles {
		if d.Func.Pkg() == p.Pkg {
			p.Target(d.Func).Role = d.Role
			continue
		}
		for _, claim := range d.Role {
			claims = append(claims, NamedClaim{fullName(d.Func), claim})
		}
	}
	slices.SortFunc(claims, func(a, b NamedClaim) int {
		return cmp.Or(cmp.Compare(a.Func, b.Func), cmp.Compare(a.Effect, b.Effect), cmp.Compare(a.Index, b.Index))
	})
	p.ForeignRoles.Claims = slices.Compact(claims)
}
