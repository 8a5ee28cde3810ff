// Package terraform is a provider, written with the SDK and with the framework.
package terraform

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

var text = &schema.Schema{Type: schema.TypeString}

var server = &schema.Resource{Schema: map[string]*schema.Schema{
	"zones":  {Type: schema.TypeList, Elem: &schema.Schema{Type: schema.TypeString}},
	"groups": {Type: schema.TypeSet, Elem: text},
	"rules": {Type: schema.TypeList, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
		"ports": {Type: schema.TypeSet, Elem: text},
	}}},
}}

func list(d *schema.ResourceData, zones map[string]bool) error {
	return d.Set("zones", slices.Collect(maps.Keys(zones))) // want `error: .* reaches Terraform's state, by d.Set`
}

func sortedList(d *schema.ResourceData, zones map[string]bool) error {
	return d.Set("zones", slices.Sorted(maps.Keys(zones)))
}

func set(d *schema.ResourceData, groups map[string]bool) error {
	return d.Set("groups", slices.Collect(maps.Keys(groups))) // unsure `any-order`
}

func setByType(d *schema.ResourceData, groups map[string]any) error {
	return d.Set("zones", schema.NewSet(schema.HashString, slices.Collect(maps.Values(groups))))
}

func undeclared(d *schema.ResourceData, peers map[string]bool) error {
	return d.Set("peers", slices.Collect(maps.Keys(peers))) // unsure `any-order`
}

func listOfBlocks(d *schema.ResourceData, ports map[string][]string) error {
	var rules []any
	for _, list := range ports { // want `error: .* reaches Terraform's state`
		rules = append(rules, map[string]any{"ports": list})
	}
	return d.Set("rules", rules)
}

func setInABlock(d *schema.ResourceData, ports map[string]bool) error {
	return d.Set("rules", []any{map[string]any{"ports": slices.Collect(maps.Keys(ports))}}) // unsure `any-order`
}

func joined(d *schema.ResourceData, peers map[string]bool) {
	_ = d.Set("summary", strings.Join(slices.Collect(maps.Keys(peers)), ",")) // want `error: .* reaches Terraform's state, by d.Set`
	d.SetId(strings.Join(slices.Collect(maps.Keys(peers)), "/"))              // want `error: .* reaches Terraform's state, by d.SetId`
}

func eachAttribute(d *schema.ResourceData, values map[string]string) {
	for name, value := range values {
		_ = d.Set(name, value)
	}
}
