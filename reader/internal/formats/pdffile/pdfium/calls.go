package pdfium

import (
	"context"
	"errors"
	"math"
	"reflect"
	"unicode/utf16"

	gopdfium "github.com/klippa-app/go-pdfium"
)

// scratchSize is the room for what a call writes.
const scratchSize = 16 << 10

// handle is an address in PDFium's memory, or a number. 0 is none.
type handle = uint64

// instance calls PDFium's C functions. go-pdfium's own wrappers allocate and register something
// for each call, which for each glyph of a book costs more than reading it.
type instance struct {
	gopdfium.Pdfium
	ctx       context.Context
	module    reflect.Value
	functions map[string]function
	memory    memory
	scratch   handle
	stack     [10]uint64
	// err is the first trap, after which every call returns 0.
	err error
}

type function interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

type memory interface {
	Read(offset, count uint32) ([]byte, bool)
}

// newInstance starts a PDFium of its own, which stops when ctx ends.
func newInstance(ctx context.Context) (*instance, error) {
	pool, err := engine()
	if err != nil {
		return nil, err
	}
	started, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	// The implementation is offered, but its types cannot be named.
	in := &instance{Pdfium: started, ctx: ctx, functions: map[string]function{}, module: reflect.ValueOf(started.GetImplementation()).Elem().FieldByName("Module")}
	in.memory, _ = in.module.MethodByName("Memory").Call(nil)[0].Interface().(memory)
	in.scratch = in.call("malloc", scratchSize)
	return in, nil
}

func (in *instance) call(name string, args ...handle) handle {
	f, isKnown := in.functions[name]
	if !isKnown {
		f, _ = in.module.MethodByName("ExportedFunction").Call([]reflect.Value{reflect.ValueOf(name)})[0].Interface().(function)
		in.functions[name] = f
	}
	if in.err == nil && f == nil {
		in.err = errors.New("PDFium lacks " + name)
	}
	if copy(in.stack[:], args); in.err == nil {
		in.err = f.CallWithStack(in.ctx, in.stack[:])
	}
	if in.err != nil {
		return 0
	}
	return in.stack[0]
}

// get is call for a function that returns a pointer or a flag, and count for one that returns an int.
func (in *instance) get(name string, args ...handle) handle {
	return in.call(name, args...) & math.MaxUint32
}

func (in *instance) count(name string, args ...handle) int { return int(int32(in.call(name, args...))) } //nolint:gosec // It is a C int.

func number(n int) handle { return handle(uint32(n)) } //nolint:gosec // It is a C int.

func (in *instance) bytes(at handle, count int) []byte {
	view, _ := in.memory.Read(uint32(at), uint32(count)) //nolint:gosec // The memory has 32 bits.
	return view
}

// slot is the address of one of the 4-byte values that a call may write, and float the value there.
func (in *instance) slot(index int) handle { return in.scratch + number(4*index) }

func (in *instance) word(index int) uint32 {
	b := in.bytes(in.slot(index), 4)
	if len(b) < 4 {
		return 0
	}
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}

func (in *instance) float(index int) float32 { return finite(math.Float32frombits(in.word(index))) }

func (in *instance) double(index int) float32 {
	return finite(float32(math.Float64frombits(uint64(in.word(index)) | uint64(in.word(index+1))<<32)))
}

// finite keeps a document's numbers within what arithmetic and sorting can take.
func finite(value float32) float32 {
	const most = 1e6
	if math.IsNaN(float64(value)) {
		return 0
	}
	return min(max(value, -most), most)
}

// text calls a function whose last arguments are a buffer and its size. One that does not fit is "".
func (in *instance) text(name string, args ...handle) string {
	const room = scratchSize / 2
	length := in.count(name, append(args, in.scratch, room)...)
	if length < 1 || length > room {
		return ""
	}
	return string(in.bytes(in.scratch, length-1))
}

// wideText is [instance.text] for UTF-16.
func (in *instance) wideText(name string, args ...handle) string {
	encoded := in.text(name, args...)
	units := make([]uint16, len(encoded)/2)
	for i := range units {
		units[i] = uint16(encoded[2*i]) | uint16(encoded[2*i+1])<<8
	}
	return string(utf16.Decode(units))
}
