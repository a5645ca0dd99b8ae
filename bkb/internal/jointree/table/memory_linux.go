package table

import (
	"os"
	"syscall"
	"unsafe"
)

// preferHugePages spares a fault for every 512 entries, which would take longer
// than computing them.
func preferHugePages(memory []float64) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&memory[0])), 8*len(memory))
	toPage := -uintptr(unsafe.Pointer(&memory[0])) % uintptr(os.Getpagesize())
	_ = syscall.Madvise(bytes[toPage:], syscall.MADV_HUGEPAGE) // only advice
}
