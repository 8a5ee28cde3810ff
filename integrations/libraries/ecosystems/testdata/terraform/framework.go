package terraform

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

var team = schema.Schema{Attributes: map[string]schema.Attribute{
	"members": schema.ListAttribute{ElementType: types.StringType},
	"roles":   schema.SetAttribute{ElementType: types.StringType},
	"tags":    schema.SetAttribute{ElementType: types.StringType},
}}

type teamModel struct {
	Members []string  `tfsdk:"members"`
	Roles   []string  `tfsdk:"roles"`
	Tags    types.Set `tfsdk:"tags"`
}

func listValue(members map[string]bool) types.List {
	var values []attr.Value
	for name := range members { // want `error: .* reaches Terraform's state, by types.ListValueMust`
		values = append(values, types.StringValue(name))
	}
	return types.ListValueMust(types.StringType, values)
}

func listValueFrom(ctx context.Context, members map[string]bool) types.List {
	list, _ := types.ListValueFrom(ctx, types.StringType, slices.Collect(maps.Keys(members))) // want `error: .* by types.ListValueFrom`
	return list
}

func setValue(ctx context.Context, state *tfsdk.State, tags map[string]bool) {
	var model teamModel
	model.Tags, _ = types.SetValueFrom(ctx, types.StringType, slices.Collect(maps.Keys(tags)))
	state.Set(ctx, &model)
}

func sliceForAList(ctx context.Context, state *tfsdk.State, members map[string]bool) {
	state.Set(ctx, &teamModel{Members: slices.Collect(maps.Keys(members))}) // want `error: .* reaches Terraform's state, by state.Set`
}

func sliceForASet(ctx context.Context, state *tfsdk.State, roles map[string]bool) {
	state.Set(ctx, teamModel{Roles: slices.Collect(maps.Keys(roles))}) // unsure `any-order`
}

func attributes(ctx context.Context, state *tfsdk.State, members, roles map[string]bool) {
	state.SetAttribute(ctx, path.Root("members"), slices.Collect(maps.Keys(members))) // want `error: .* by state.SetAttribute`
	state.SetAttribute(ctx, path.Root("roles"), slices.Collect(maps.Keys(roles)))     // unsure `any-order`
}
