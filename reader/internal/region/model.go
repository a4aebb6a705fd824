package region

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"math"
	"sync"

	"awr/reader/internal/blocks"
)

// Scorer returns the share of a block's text that is expected to be main content.
type Scorer func(block *blocks.Block, features []float32) float32

// Scorers are the two passes of [Sort]: the first judges each block, and the second its place among
// the first one's scores. Only training replaces them.
var Scorers = [...]Scorer{shipped(0, blockModel), shipped(1, contextModel)}

var (
	//go:embed block.bin
	blockModel []byte
	//go:embed context.bin
	contextModel []byte
)

func shipped(pass int, data []byte) Scorer {
	model := sync.OnceValue(func() *Model {
		model, err := ParseModel(pass, data)
		if err != nil {
			panic(err) // A test holds the embedded files.
		}
		return model
	})
	return func(_ *blocks.Block, features []float32) float32 { return model().Predict(features) }
}

// Model is a sum of decision trees.
type Model struct {
	roots []int32
	nodes []node
}

// node is a leaf's value, or a split whose two children stand at left and left+1.
type node struct {
	value   float32
	feature int32
	left    int32
}

const (
	leaf = -1
	// recordSize is that of a node in a file: feature and left child as int16, the child
	// counted from the root of its tree, then the threshold or value as float32.
	recordSize = 8
)

// ParseModel reads what scripts/train/fit.py writes: little-endian uint32 counts of features and
// of trees, then for each tree a uint32 count of nodes and the nodes.
func ParseModel(pass int, data []byte) (*Model, error) {
	order, features := binary.LittleEndian, len(FeatureNames(pass))
	if len(data) < 8 || int(order.Uint32(data)) != features {
		return nil, errors.New("the model was trained on other features: run 'make train'")
	}
	model := &Model{nodes: make([]node, 0, len(data)/recordSize)}
	trees, rest := order.Uint32(data[4:]), data[8:]
	for range trees {
		if len(rest) < 4 || len(rest) < 4+recordSize*int(order.Uint32(rest)) {
			return nil, errors.New("the model is cut short")
		}
		root, count := int32(len(model.nodes)), order.Uint32(rest)
		model.roots, rest = append(model.roots, root), rest[4:]
		for range count {
			model.nodes = append(model.nodes, node{
				feature: int32(int16(order.Uint16(rest))), left: root + int32(order.Uint16(rest[2:])),
				value: math.Float32frombits(order.Uint32(rest[4:])),
			})
			rest = rest[recordSize:]
		}
	}
	return model, nil
}

// Predict returns a probability.
func (m *Model) Predict(features []float32) float32 {
	var sum float32
	for _, root := range m.roots {
		n := &m.nodes[root]
		for n.feature != leaf {
			next := n.left
			if features[n.feature] > n.value {
				next++
			}
			n = &m.nodes[next]
		}
		sum += n.value
	}
	return float32(1 / (1 + math.Exp(float64(-sum))))
}
