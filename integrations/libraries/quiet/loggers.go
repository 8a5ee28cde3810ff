// Package quiet lets map order reach loggers, and nothing else.
package quiet

import (
	"log/slog"

	"github.com/go-logr/logr"
	"github.com/rs/zerolog"
	"github.com/sirupsen/logrus"
	"go.uber.org/zap"
	"k8s.io/klog/v2"
)

// Log has one loop for each logger.
func Log(m map[string]int, z *zap.Logger, zero zerolog.Logger, r logr.Logger) {
	for k := range m {
		slog.Info("entry", "key", k)
	}
	for k := range m {
		z.Info("entry", zap.String("key", k))
	}
	for k := range m {
		zero.Info().Str("key", k).Msg("entry")
	}
	for k := range m {
		logrus.WithField("key", k).Info("entry")
	}
	for k := range m {
		klog.V(2).InfoS("entry", "key", k)
	}
	for k := range m {
		r.Info("entry", "key", k)
	}
}
