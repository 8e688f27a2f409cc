package store

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"
)

// codec turns values into blobs: CBOR, under zstd with its checksum.
type codec struct {
	encoder      cbor.UserBufferEncMode
	decoder      cbor.DecMode
	compressor   *zstd.Encoder
	decompressor *zstd.Decoder
}

var sharedCodec = sync.OnceValue(func() *codec {
	return &codec{
		encoder: must(cbor.EncOptions{Time: cbor.TimeUnix}.UserBufferEncMode()),
		decoder: must(cbor.DecOptions{MaxArrayElements: math.MaxInt32, UTF8: cbor.UTF8DecodeInvalid}.DecMode()),
		compressor: must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20),
			zstd.WithLowerEncoderMem(true))),
		decompressor: must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))),
	}
})

// must is for calls whose arguments are fixed in this package, so that only a bug can fail them.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var errDamaged = errors.New("the database is damaged")

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// encode is for small values, which zstd would not shrink.
func encode[T any](value T) []byte { return must(sharedCodec().encoder.Marshal(value)) }

func decode[T any](data []byte, value *T) error {
	if err := sharedCodec().decoder.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	return nil
}

func compress[T any](value T) []byte {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	plain := bytes.NewBuffer((*buffer)[:0])
	must(plain, sharedCodec().encoder.MarshalToBuffer(value, plain))
	*buffer = plain.Bytes()
	return sharedCodec().compressor.EncodeAll(*buffer, make([]byte, 0, len(*buffer)/2))
}

func decompress[T any](data []byte, value *T) (err error) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	if *buffer, err = sharedCodec().decompressor.DecodeAll(data, (*buffer)[:0]); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	return decode(*buffer, value)
}
