package proofs

import (
	"context"
	"maps"
	"slices"
	"time"

	"cosmossdk.io/collections"
	"cosmossdk.io/core/store"
	"github.com/cosmos/cosmos-sdk/codec"
	"github.com/cosmos/cosmos-sdk/telemetry"
	sdk "github.com/cosmos/cosmos-sdk/types"
)

type BankKeeper interface {
	SendCoins(ctx context.Context, from, to sdk.AccAddress, amount sdk.Coins) error
}

type Keeper struct {
	bank    BankKeeper
	service store.KVStoreService
	paid    collections.Map[string, int64]
}

func (k Keeper) Pay(ctx sdk.Context, pool sdk.AccAddress, shares map[string]int64) error {
	defer telemetry.MeasureSince(time.Now(), "pay")
	for _, owner := range slices.Sorted(maps.Keys(shares)) {
		coins := sdk.NewCoins(sdk.NewInt64Coin("stake", shares[owner]))
		if err := k.bank.SendCoins(ctx, pool, sdk.MustAccAddressFromBech32(owner), coins); err != nil {
			return err
		}
		if err := k.paid.Set(ctx, owner, ctx.BlockTime().Unix()); err != nil {
			return err
		}
		ctx.EventManager().EmitEvent(sdk.NewEvent("paid", sdk.NewAttribute("amount", coins.String())))
	}
	return nil
}

func (k Keeper) Stamp(ctx context.Context, owner string) error {
	return k.paid.Set(ctx, owner, time.Now().Unix()) // refused `time.Now reads the clock`
}

// The gas that is left when it runs out depends on which keys were read.
func (k Keeper) CountKnown(ctx context.Context, owners map[string]bool) (n int) {
	for owner := range owners { // refused `map order of owners may matter`
		if ok, _ := k.service.OpenKVStore(ctx).Has([]byte(owner)); ok {
			n++
		}
	}
	return n
}

func Decode(_ sdk.Context, cdc *codec.ProtoCodec, data []byte) (coin sdk.Coin, err error) {
	if cdc.Unmarshal(data, &coin) == nil {
		return coin, nil
	}
	return coin, cdc.UnmarshalJSON(data, &coin) // refused `UnmarshalJSON depends on map order`
}
