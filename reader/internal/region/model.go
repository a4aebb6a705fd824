package region

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"math"
	"slices"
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

// Model is a sum of decision trees. Its tables are as long as their indexes reach, which spares
// [Model.Predict] every bounds check.
type Model struct {
	groups []group
	size   uint16
	nodes  [math.MaxUint16 + 1]node
	// values has, for each node, its value if it is a leaf.
	values [math.MaxUint16 + 1]float32
}

// group is trees that are walked together. depth is that of the deepest.
type group struct {
	roots [groupSize]uint16
	depth int
}

// node is a split whose two children stand at left and left+1. A leaf leads to itself.
type node struct {
	threshold float32
	left      uint16
	feature   uint8
}

const (
	groupSize   = 10
	maxFeatures = math.MaxUint8 + 1
	leaf        = math.MaxUint16
	// recordSize is that of a node in a file: feature and left child as int16, the child
	// counted from the root of its tree, then the threshold or value as float32.
	recordSize = 8
)

// ParseModel reads what scripts/train/fit.py writes: little-endian uint32 counts of features and
// of trees (in tens), then for each tree a uint32 count of nodes and the nodes.
func ParseModel(pass int, data []byte) (*Model, error) {
	order, features := binary.LittleEndian, len(FeatureNames(pass))
	if len(data) < 8 || int(order.Uint32(data)) != features || order.Uint32(data[4:])%groupSize != 0 {
		return nil, errors.New("the model was trained on other features: run 'make train'")
	}
	if len(data)/recordSize > math.MaxUint16 || features > maxFeatures {
		return nil, errors.New("the model has too many nodes or features")
	}
	model := new(Model)
	trees, rest := order.Uint32(data[4:]), data[8:]
	model.groups = make([]group, trees/groupSize)
	for tree := range trees {
		if len(rest) < 4 || len(rest) < 4+recordSize*int(order.Uint32(rest)) {
			return nil, errors.New("the model is cut short")
		}
		end, group := 4+recordSize*int(order.Uint32(rest)), &model.groups[tree/groupSize]
		group.roots[tree%groupSize] = model.size
		group.depth, rest = max(group.depth, model.addTree(rest[4:end])), rest[end:]
	}
	return model, nil
}

// addTree adds the nodes of a tree, which come level by level, and returns its depth.
func (m *Model) addTree(records []byte) (depth int) {
	order, root := binary.LittleEndian, m.size
	levelEnd, nextEnd := root+1, root+1
	for record := range slices.Chunk(records, recordSize) {
		own, number := m.size, math.Float32frombits(order.Uint32(record[4:]))
		if own == levelEnd {
			depth, levelEnd = depth+1, nextEnd
		}
		n := node{threshold: math.MaxFloat32, left: own}
		if feature := order.Uint16(record); feature != leaf {
			n = node{threshold: number, feature: uint8(feature), left: root + order.Uint16(record[2:])}
			nextEnd = n.left + 2
		}
		m.nodes[own], m.values[own], m.size = n, number, own+1
	}
	return depth
}

// Predict returns a probability. It walks several trees at once and without branches, as the
// processor cannot guess a split, and it stops as soon as the answer is clear.
func (m *Model) Predict(features []float32) float32 {
	const certain = 4
	var sum float32
	var row [maxFeatures]float32
	copy(row[:], features)
	child := func(at uint16) (right uint16) {
		n := &m.nodes[at]
		if row[n.feature] > n.threshold {
			right = 1
		}
		return n.left + right
	}
	for _, group := range m.groups {
		at := group.roots
		for range group.depth {
			at[0], at[1], at[2], at[3], at[4] = child(at[0]), child(at[1]), child(at[2]), child(at[3]), child(at[4])
			at[5], at[6], at[7], at[8], at[9] = child(at[5]), child(at[6]), child(at[7]), child(at[8]), child(at[9])
		}
		for _, leaf := range at {
			sum += m.values[leaf]
		}
		if max(sum, -sum) > certain {
			break
		}
	}
	return float32(1 / (1 + math.Exp(float64(-sum))))
}
