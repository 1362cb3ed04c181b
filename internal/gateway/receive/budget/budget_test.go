package budget

import (
	"bytes"
	"errors"
	"io"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// These run on synctest's clock, so a sleep only says how things stand in time.

const limit = 5 << 20

var (
	stranger = netip.MustParseAddr("192.0.2.1")
	shop     = netip.MustParseAddr("192.0.2.2")
	zeros    = make([]byte, limit+1)
)

func whole(length int) Stream {
	return Stream{Reader: bytes.NewReader(zeros[:length]), Length: length}
}

// stalling sends a part of a large body, and then nothing until it is interrupted.
func stalling(sent int) Stream {
	rest, _ := io.Pipe()
	return Stream{Reader: io.MultiReader(bytes.NewReader(zeros[:sent]), rest), Length: limit, Interrupt: func() { rest.Close() }}
}

func read(b *Budget, stream Stream, from netip.Addr) error {
	claim := b.Claim()
	defer claim.Release()
	_, err := claim.ReadBody(stream, from, limit)
	return err
}

func TestABodyIsReadWholeOrRefused(t *testing.T) {
	t.Parallel()
	for _, length := range []int{0, 1, freeBytes, freeBytes + 1, largestSmallBody, limit, limit + 1} {
		for _, declared := range []int{length, -1} {
			body, err := New().Claim().ReadBody(Stream{Reader: whole(length).Reader, Length: declared}, shop, limit)
			if length > limit && !errors.Is(err, ErrTooLong) || length <= limit && (err != nil || len(body) != length) {
				t.Errorf("of %d bytes, declared as %d, it read %d: %v", length, declared, len(body), err)
			}
		}
	}
	if err := read(New(), Stream{Reader: whole(10).Reader, Length: 20}, shop); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a body that was cut short gives %v", err)
	}
}

func TestBodiesAtOnceStayWithinThePoolAndAllEnd(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b := New()
		var all sync.WaitGroup
		var held atomic.Int64
		for range 30 {
			all.Go(func() {
				claim := b.Claim()
				defer claim.Release()
				if _, err := claim.ReadBody(whole(limit), shop, limit); err != nil {
					t.Error(err)
				}
				if now := held.Add(limit); now > largeBodies+limit {
					t.Errorf("%d bytes are held", now)
				}
				time.Sleep(10 * time.Millisecond)
				held.Add(-limit)
			})
		}
		all.Wait()
		if p := b.large; p.free != largeBodies || len(p.shares)+len(p.bySender)+len(p.waiting) > 0 {
			t.Errorf("the pool is left as %+v", p)
		}
	})
}

func TestSlowStrangersKeepNoSenderOut(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b := New()
		var streams []Stream
		for range 100 {
			stream := stalling(limit - 1)
			streams = append(streams, stream)
			go read(b, stream, stranger) //nolint:errcheck // each is cut off, or gives up
		}
		synctest.Wait()
		for _, length := range []int{2 << 10, 100 << 10} {
			if err := read(b, whole(length), stranger); err != nil {
				t.Errorf("%d bytes from the same address: %v", length, err)
			}
		}
		if err := read(b, whole(limit), shop); err != nil {
			t.Errorf("a large body from another address: %v", err)
		}
		for _, stream := range streams {
			stream.Interrupt()
		}
		time.Sleep(patience)
	})
}

func TestASlowSenderIsLeftAloneWhileNobodyWaits(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		go func() {
			for range 5 {
				time.Sleep(5 * time.Second)
				_, _ = writer.Write(zeros[:limit/5])
			}
		}()
		if err := read(New(), Stream{Reader: reader, Length: limit, Interrupt: func() { reader.Close() }}, shop); err != nil {
			t.Error(err)
		}
	})
}

func TestOneKindOfRequestCannotKeepOutAnother(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b := New()
		huge, bomb := b.Claim(), b.Claim()
		if err := errors.Join(huge.ToDecode(10*heavyData), bomb.ToUnpack(unpacking, false)); err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(b.Claim().ToDecode(20<<10), b.Claim().ToUnpack(limit, true)); err != nil {
			t.Error(err)
		}
		if !errors.Is(b.Claim().ToDecode(heavyData/2), ErrBusy) || !errors.Is(b.Claim().ToUnpack(limit, false), ErrBusy) {
			t.Error("more was handed out than there is")
		}
		huge.Release()
		if err := b.Claim().ToDecode(heavyData); err != nil {
			t.Error(err)
		}
	})
}
