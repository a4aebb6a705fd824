package emulate_test

import (
	"testing"

	bt "awr/browser/internal/browsertest"
)

func TestMain(m *testing.M) { bt.Main(m, "") }
