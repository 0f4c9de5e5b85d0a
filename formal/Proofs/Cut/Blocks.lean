import Proofs.Cut.Moves
import Proofs.NimSum

/-! Each plain value `4q + x` belongs to one even heap and one odd heap, `8q + h`. We call `q` the
*block* and `h` the *place*. For example, the value 9 belongs to the heaps 18 and 13, which are in
block 2 at the places 2 and −3. This file has the finite checks on places. -/

/-- The pairs `(x, h)` of a block. -/
def block : List (Nat × Int) := [(0, -2), (1, 2), (2, 8), (3, 4), (0, 1), (1, -3), (2, 3), (3, 7)]

/-- The heaps with a value below 4, among the first. The empty one stands for no third part. -/
def smallHeaps : List Nat := [0, 1, 2, 3, 4, 5, 7, 8]

variable {x q a : Nat} {h : Int}

theorem mem_block : (x, h) ∈ block ↔
    x = 0 ∧ h = -2 ∨ x = 1 ∧ h = 2 ∨ x = 2 ∧ h = 8 ∨ x = 3 ∧ h = 4 ∨
    x = 0 ∧ h = 1 ∨ x = 1 ∧ h = -3 ∨ x = 2 ∧ h = 3 ∨ x = 3 ∧ h = 7 := by
  simp [block]

theorem block_bounds (mem : (x, h) ∈ block) : x < 4 ∧ -3 ≤ h ∧ h ≤ 8 :=
  (by decide : ∀ p ∈ block, p.1 < 4 ∧ -3 ≤ p.2 ∧ p.2 ≤ 8) _ mem

theorem small_bounds : ∀ a ∈ smallHeaps, a < 9 ∧ firstValue a < 4 := by decide

theorem plain_at (mem : (x, h) ∈ block) (size : (a : Int) = 8 * q + h) : plain a = 4 * q + x := by
  have table : ∀ p ∈ block,
      (([0, 2, 3, 4, 5, 7, 6, 5].getD (p.2 % 8).toNat 0 : Nat) : Int) + 4 * (p.2 / 8) = p.1 + 2 := by
    decide
  have := table _ mem
  rw [show ((x, h).2 % 8).toNat = a % 8 by omega] at this
  unfold plain
  omega

theorem exists_place (positive : 0 < a) :
    ∃ (q x : Nat) (h : Int), (x, h) ∈ block ∧ (a : Int) = 8 * q + h := by
  have table : ∀ r : Nat, r < 8 → ∃ p ∈ block, p.2 % 8 = r := by decide
  obtain ⟨⟨x, h⟩, mem, residue⟩ := table (a % 8) (by omega)
  have := block_bounds mem
  exact ⟨((a - h) / 8).toNat, x, h, mem, by omega⟩

/-- Each value has a place of each parity. -/
theorem exists_place_of_parity : ∀ x < 4, ∀ parity : Nat, parity < 2 →
    ∃ p ∈ block, p.1 = x ∧ p.2 % 2 = parity := by decide

/-- While the value `4q + x` is pending, there is no link before the heap `8q + latePlace x`. -/
def latePlace (x : Nat) : Nat := if x = 0 then 13 else 17

/-- Every pair `(x, h)` with `h < 15` that a part can have: those of a block, the link 5, the
earliest link of another kind, and the empty heap. -/
def sources : List (Nat × Int) := block ++ [(1, 5), (0, 13), (0, 0)]

theorem source_bounds : ∀ p ∈ sources, -3 ≤ p.2 := by decide

/-- No three sources add up to a pair of the block, with a carry or without. Only the third may be
empty. -/
theorem no_plain_sum : ∀ a ∈ sources, a ≠ (0, 0) → ∀ b ∈ sources, b ≠ (0, 0) → ∀ c ∈ sources,
    (a.1 ^^^ b.1 ^^^ c.1, a.2 + b.2 + c.2) ∉ block ∧
    (a.1 ^^^ b.1 ^^^ c.1, a.2 + b.2 + c.2 + 16) ∉ block := by decide +kernel

/-- The heap at `place` reaches the value `x` of the block, by one part in the block and one or two
small parts. The place of the first part is `usable`. -/
def HasNearMove (x : Nat) (place : Int) (usable : Int → Prop) : Prop :=
  ∃ p ∈ block, usable p.2 ∧ ∃ b ∈ smallHeaps, 0 < b ∧ ∃ c ∈ smallHeaps,
    p.2 + b + c = place ∧ p.1 ^^^ firstValue b ^^^ firstValue c = x

instance {place : Int} {usable : Int → Prop} [DecidablePred usable] :
    Decidable (HasNearMove x place usable) := by unfold HasNearMove; infer_instance

set_option synthInstance.maxSize 512 in
/-- Take a heap at the place `own`, and a value `d` blocks lower that is at most its partner. If the
value's heap of the same parity is yet to come, a near move reaches it, but for two cases. -/
theorem lower_values : ∀ own ∈ block, ∀ p ∈ block, ∀ d : Nat, d < 2 →
    own.2 + 8 * d < p.2 → own.2 % 2 = p.2 % 2 → p.1 / 2 ≤ (4 * d + own.1) / 2 →
    HasNearMove p.1 (own.2 + 8 * d) (· % 2 = 0) ∨
      d = 0 ∧ (own.2 = -3 ∧ p.1 = 0 ∨ own.2 = -2 ∧ p.1 = 1) := by decide +kernel

/-- After a link, near moves reach the pending value from each odd place before the late one. The
place −1 is left out, since its plain value lies in the block below. -/
theorem pending_values : ∀ lost ∈ block, lost.2 % 2 = 1 → ∀ place : Nat, place < latePlace lost.1 →
    place % 2 = 1 → lost.2 < place → HasNearMove lost.1 place (· ≠ lost.2) := by decide +kernel

/-- Parts from two blocks and a small part reach `x = 1` with each odd place, modulo 16. -/
theorem far_values : ∀ r : Nat, r < 16 → r % 2 = 1 →
    ∃ a ∈ block, ∃ b ∈ block, b.2 % 2 = 0 ∧ ∃ c ∈ smallHeaps,
      (a.2 + b.2 + c = r ∨ a.2 + b.2 + c + 16 = r) ∧ a.1 ^^^ b.1 ^^^ firstValue c = 1 := by
  decide +kernel
