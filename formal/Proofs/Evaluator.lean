import Proofs.Grundy

/-! A program that lists every move and takes the mex. It shows that the Grundy values exist, and
`Values.lean` runs it. -/

variable {code : List Nat} {F G : Nat → Nat} {n v : Nat}

/-- The ways to write `n` as a sum of `j` positive numbers. The case of one part is there only to
save a factor of `n` in time. -/
def splits : (j n : Nat) → List (List Nat)
  | 0, n => if n = 0 then [[]] else []
  | 1, n => if n = 0 then [] else [[n]]
  | j + 2, n => (List.range n).flatMap fun rest => (splits (j + 1) rest).map ((n - rest) :: ·)

theorem mem_splits {j : Nat} {parts : List Nat} :
    parts ∈ splits j n ↔ parts.length = j ∧ parts.sum = n ∧ ∀ a ∈ parts, 0 < a := by
  induction j, n using splits.induct generalizing parts with
  | case1 | case2 => cases parts <;> simp [splits, *] <;> omega
  | case3 | case4 => rcases parts with _ | ⟨a, _ | _⟩ <;> simp [splits, *] <;> omega
  | case5 j n ih =>
    simp only [splits, List.mem_flatMap, List.mem_map, List.mem_range, ih]
    constructor
    · rintro ⟨rest, _, tail, ⟨_, _, positive⟩, rfl⟩
      exact ⟨by simpa, by simp; omega, List.forall_mem_cons.2 ⟨by omega, positive⟩⟩
    · rcases parts with _ | ⟨a, tail⟩
      · simp
      · simp only [List.length_cons, List.sum_cons, List.forall_mem_cons]
        rintro ⟨_, _, _, positive⟩
        exact ⟨tail.sum, by omega, tail, ⟨by omega, rfl, positive⟩, by simp; omega⟩

/-- Every move from the heap `n`. -/
def moves (code : List Nat) (n : Nat) : List (List Nat) :=
  (List.range (min code.length (n + 1))).flatMap fun k =>
    ((List.range (code.getD k 0)).filter (code.getD k 0).testBit).flatMap fun j =>
      (splits j (n - k)).filter (·.all (· < n))

theorem lt_length_of_testBit {k j : Nat} (h : (code.getD k 0).testBit j) : k < code.length :=
  Nat.lt_of_not_le fun beyond => by simp [List.getElem?_eq_none beyond] at h

theorem lt_of_testBit {d j : Nat} (h : d.testBit j) : j < d :=
  Nat.lt_of_lt_of_le Nat.lt_two_pow_self (Nat.ge_two_pow_of_testBit h)

theorem mem_moves {parts : List Nat} : parts ∈ moves code n ↔ IsMove code n parts := by
  simp only [moves, List.mem_flatMap, List.mem_filter, List.mem_range, mem_splits,
    List.all_eq_true, decide_eq_true_eq]
  constructor
  · rintro ⟨k, _, _, ⟨_, digit⟩, ⟨rfl, _, positive⟩, smaller⟩
    exact ⟨k, by omega, digit, fun a ha => ⟨positive a ha, smaller a ha⟩⟩
  · rintro ⟨k, _, digit, sizes⟩
    have := lt_length_of_testBit digit
    exact ⟨k, by omega, _, ⟨lt_of_testBit digit, digit⟩,
      ⟨rfl, by omega, fun a ha => (sizes a ha).1⟩, fun a ha => (sizes a ha).2⟩

/-- The value of every move from the heap `n`. -/
def options (code : List Nat) (G : Nat → Nat) (n : Nat) : List Nat :=
  (moves code n).map fun parts => nimSum (parts.map G)

theorem mem_options : v ∈ options code G n ↔ IsOption code G n v := by
  simp only [options, List.mem_map, mem_moves, IsOption]

/-- With this, `decide` can check a table of the first values. -/
theorem IsGrundy.eq_table (hG : IsGrundy code G) (F : Nat → Nat) (bound : Nat)
    (hF : ∀ n < bound, IsMex (· ∈ options code F n) (F n)) : ∀ n < bound, G n = F n :=
  hG.eq_below (by simpa only [IsMex, mem_options] using hF)

/-- The least number from `v` on that is not in the list. -/
def mexFrom (l : List Nat) (v : Nat) : Nat :=
  if _h : v ∈ l then mexFrom (l.erase v) (v + 1) else v
termination_by l.length
decreasing_by have := List.length_pos_of_mem _h; rw [List.length_erase_of_mem _h]; omega

theorem mexFrom_spec (l : List Nat) (v : Nat) :
    v ≤ mexFrom l v ∧ mexFrom l v ∉ l ∧ ∀ u < mexFrom l v, v ≤ u → u ∈ l := by
  fun_induction mexFrom l v with
  | case1 l v present ih =>
    obtain ⟨above, absent, below⟩ := ih
    refine ⟨by omega, by rwa [List.mem_erase_of_ne (by omega)] at absent, fun u hu _ => ?_⟩
    by_cases h : u = v
    · rwa [h]
    · exact List.mem_of_mem_erase (below u hu (by omega))
  | case2 l v absent => exact ⟨by omega, absent, by omega⟩

/-- The values of the heaps below `n`. -/
def evaluate (code : List Nat) : Nat → Array Nat
  | 0 => #[]
  | n + 1 =>
    let values := evaluate code n
    values.push (mexFrom (options code (values.getD · 0) n) 0)

/-- The value of the heap `n`, as `evaluate` finds it. -/
def grundy (code : List Nat) (n : Nat) : Nat :=
  mexFrom (options code ((evaluate code n).getD · 0) n) 0

theorem evaluate_eq_grundy : evaluate code n = ((List.range n).map (grundy code)).toArray := by
  induction n with
  | zero => rfl
  | succ n ih =>
    show (evaluate code n).push (grundy code n) = _
    simp [ih, List.range_succ]

theorem isGrundy_grundy (code : List Nat) : IsGrundy code (grundy code) := by
  intro n
  have same : ∀ a < n, (evaluate code n).getD a 0 = grundy code a := fun a ha => by
    simp [evaluate_eq_grundy, ha]
  obtain ⟨_, absent, below⟩ := mexFrom_spec (options code ((evaluate code n).getD · 0) n) 0
  exact ⟨fun h => absent (mem_options.2 (h.congr fun a ha => (same a ha).symm)),
    fun v hv => (mem_options.1 (below v hv v.zero_le)).congr same⟩
