import Definitions
import Proofs.NimSum

/-! The twist is linear over the nim-sum, is its own inverse, and changes only the lowest bit. -/

variable {G : Nat → Nat} {u v : Nat}

/-- How many twisting bits `v` has among its lowest `width`. -/
def twistCount (G : Nat → Nat) (width v : Nat) : Nat :=
  (List.range width).countP fun k => v.testBit k ∧ IsTwisting G k

theorem twistCount_succ {k : Nat} : twistCount G (k + 1) v =
    twistCount G k v + if v.testBit k ∧ IsTwisting G k then 1 else 0 := by
  simp only [twistCount, List.range_succ, List.countP_append, List.countP_singleton,
    decide_eq_true_eq]

theorem twist_eq {width : Nat} (wide : v ≤ width) : twist G v = v ^^^ twistCount G width v % 2 := by
  induction wide with
  | refl => rfl
  | @step k wide ih =>
    have : v.testBit k = false := Nat.testBit_lt_two_pow (Nat.lt_of_le_of_lt wide k.lt_two_pow_self)
    simp [twistCount_succ, this, ih]

theorem twistCount_xor (width : Nat) :
    twistCount G width (u ^^^ v) % 2 = (twistCount G width u + twistCount G width v) % 2 := by
  induction width with
  | zero => rfl
  | succ k ih =>
    simp only [twistCount_succ, Nat.testBit_xor]
    by_cases twisting : IsTwisting G k
    · cases u.testBit k <;> cases v.testBit k <;> simp [eq_true twisting] <;> omega
    · simpa only [eq_false twisting, and_false, if_false, Nat.add_zero]

theorem twist_xor (u v : Nat) : twist G (u ^^^ v) = twist G u ^^^ twist G v := by
  let width := u + v + (u ^^^ v)
  rw [twist_eq (width := width) (by omega), twist_eq (v := u) (width := width) (by omega),
    twist_eq (v := v) (width := width) (by omega), twistCount_xor, ← xor_mod_two,
    Nat.xor_mod_two_pow (n := 1)]
  ac_rfl

theorem twist_div_two (G : Nat → Nat) (v : Nat) : twist G v / 2 = v / 2 := by
  simp [twist, Nat.xor_div_two]

theorem twistCount_two_pow (k width : Nat) :
    twistCount G width (2 ^ k) = if k < width ∧ IsTwisting G k then 1 else 0 := by
  induction width with
  | zero => simp [twistCount]
  | succ width ih =>
    rw [twistCount_succ, ih, Nat.testBit_two_pow]
    by_cases same : k = width
    · simp [same]
    · simp [same, show k < width + 1 ↔ k < width by omega]

theorem twist_two_pow (k : Nat) : twist G (2 ^ k) = 2 ^ k + if IsTwisting G k then 1 else 0 := by
  rw [twist_eq (Nat.le_refl _), twistCount_two_pow]
  by_cases twisting : IsTwisting G k
  · rw [if_pos ⟨k.lt_two_pow_self, twisting⟩, if_pos twisting]
    exact two_pow_xor (Nat.one_lt_two_pow (by omega))
  · simp only [eq_false twisting, and_false, if_false]
    simp

theorem twist_zero : twist G 0 = 0 := by simp [twist]

theorem twist_one : twist G 1 = 1 := twist_two_pow 0

theorem twist_twist (v : Nat) : twist G (twist G v) = v := by
  have bit : ∀ count : Nat, twist G (count % 2) = count % 2 := fun count => by
    rcases count.mod_two_eq_zero_or_one with h | h <;> simp [h, twist_zero, twist_one]
  rw [twist_eq (Nat.le_refl v), twist_xor, bit, twist_eq (Nat.le_refl v)]
  simp [Nat.xor_assoc]

/-- The value `4q` of a block `q = 2^j` is twisted unless the heap `8q − 3` is a link. -/
theorem twist_new_bit (G : Nat → Nat) (j : Nat) :
    twist G (4 * 2 ^ j) = 4 * 2 ^ j + if IsLink G (8 * 2 ^ j - 3) then 0 else 1 := by
  have heap : 2 ^ (j + 2 + 1) = 8 * 2 ^ j := by simp only [Nat.pow_succ]; omega
  have value : 2 ^ (j + 2) = 4 * 2 ^ j := by simp only [Nat.pow_succ]; omega
  simpa [IsTwisting, IsLink, heap, value] using twist_two_pow (G := G) (j + 2)
