// Package caches keeps results in Redis.
package caches

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

func key(filters map[string]string) string {
	var parts []string
	for name, value := range filters { // want `error: .* reaches the key that c.Get sends to Redis`
		parts = append(parts, name+"="+value)
	}
	return strings.Join(parts, "&")
}

func get(ctx context.Context, c *redis.Client, filters map[string]string) string {
	return c.Get(ctx, key(filters)).Val()
}

func setThroughInterface(ctx context.Context, c redis.Cmdable, tags map[string]bool) {
	c.Set(ctx, strings.Join(slices.Collect(maps.Keys(tags)), ":"), 1, 0) // want `error: .* reaches the key that c.Set sends to Redis`
}

func localDay(ctx context.Context, c redis.Pipeliner, unix int64) {
	c.Incr(ctx, "visits:"+time.Unix(unix, 0).Format(time.DateOnly)) // want `error: the machine's time zone, .* reaches the key that c.Incr sends to Redis`
}

func eachKey(ctx context.Context, c *redis.Client, values map[string]string) {
	for key, value := range values {
		c.Set(ctx, key, value, 0)
	}
	c.Del(ctx, slices.Collect(maps.Keys(values))...)
	c.SAdd(ctx, "all", slices.Collect(maps.Keys(values)))
}
