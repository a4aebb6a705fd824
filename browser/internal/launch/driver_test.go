package launch

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestInstallRunsOnce(t *testing.T) {
	t.Parallel()
	d := driver{dir: filepath.Join(t.TempDir(), "cache", "driver")}
	var installs atomic.Int32
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() {
			err := d.exclusively(t.Context(), func() bool { return exists(d.dir) }, func() error {
				installs.Add(1)
				time.Sleep(50 * time.Millisecond)
				return os.Mkdir(d.dir, 0o700)
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	if racers.Wait(); installs.Load() != 1 {
		t.Errorf("installed %d times", installs.Load())
	}
}
