package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector lets a small heap grow freely and holds a large one close, as a
// model is mostly built once and kept. It runs again after each collection.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const headroom, least, most = 256 << 20, 40, 800
	debug.SetGCPercent(int(min(max(100*headroom/(1+liveHeap()), least), most)))
	runtime.AddCleanup(new(*byte), func(struct{}) { tuneCollector() }, struct{}{})
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
