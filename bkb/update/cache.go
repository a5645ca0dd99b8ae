package update

import "sync"

const (
	maxCacheBytes = 256 << 20
	// maxVariants bounds the values of one key: plans of one shape whose weights compare differently.
	maxVariants = 32
)

// A cache keeps values by key until it is full, and then starts afresh.
type cache[T any] struct {
	mutex  sync.RWMutex
	values map[string][]T
	bytes  float64
}

func (c *cache[T]) get(key []byte) []T {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	return c.values[string(key)]
}

func (c *cache[T]) add(key []byte, value T, bytes float64) {
	if bytes += float64(len(key)) + 256; bytes > maxCacheBytes/2 {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bytes += bytes; c.values == nil || c.bytes > maxCacheBytes {
		c.values, c.bytes = map[string][]T{}, bytes
	}
	variants := c.values[string(key)]
	if len(variants) == maxVariants {
		variants = variants[1:]
	}
	c.values[string(key)] = append(variants, value)
}
