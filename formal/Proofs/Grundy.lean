import Definitions

/-! The mex rule has at most one solution, since it fixes each value from those of smaller heaps. -/

variable {code : List Nat} {F G : Nat → Nat} {n v : Nat}

@[simp] theorem nimSum_nil : nimSum [] = 0 := rfl

@[simp] theorem nimSum_cons (l : List Nat) : nimSum (v :: l) = v ^^^ nimSum l := rfl

theorem le_sum_of_mem {a : Nat} {l : List Nat} (h : a ∈ l) : a ≤ l.sum := by
  obtain ⟨before, after, rfl⟩ := List.append_of_mem h
  simp
  omega

/-- Where a digit allows any number of parts up to some limit, empty parts may be counted too. -/
theorem isOption_of_padded (empty : G 0 = 0) (k : Nat) (heaps : List Nat) (takes : 0 < k)
    (digit : ∀ j ≤ heaps.length, (code.getD k 0).testBit j) (sum : k + heaps.sum = n) :
    IsOption code G n (nimSum (heaps.map G)) := by
  have same : (heaps.filter (0 < ·)).sum = heaps.sum ∧
      nimSum ((heaps.filter (0 < ·)).map G) = nimSum (heaps.map G) := by
    clear digit sum
    induction heaps with
    | nil => simp
    | cons a l ih => cases a <;> simp [ih.1, ih.2, empty]
  refine ⟨_, ⟨k, by omega, digit _ (List.length_filter_le ..), fun a ha => ?_⟩, same.2⟩
  simp only [List.mem_filter, decide_eq_true_eq] at ha
  have := le_sum_of_mem ha.1
  omega

theorem IsOption.congr (h : IsOption code F n v) (same : ∀ a < n, F a = G a) :
    IsOption code G n v := by
  obtain ⟨parts, ⟨k, sum, digit, sizes⟩, rfl⟩ := h
  refine ⟨parts, ⟨k, sum, digit, sizes⟩, ?_⟩
  rw [List.map_congr_left fun a ha => same a (sizes a ha).2]

/-- `w` is the least number that lacks the property. -/
abbrev IsMex (property : Nat → Prop) (w : Nat) : Prop := ¬ property w ∧ ∀ v < w, property v

theorem IsMex.unique {p q : Nat → Prop} {v w : Nat} (hv : IsMex p v) (hw : IsMex q w)
    (same : ∀ u, p u ↔ q u) : v = w := by
  rcases Nat.lt_trichotomy v w with h | h | h
  · exact absurd ((same v).2 (hw.2 v h)) hv.1
  · exact h
  · exact absurd ((same w).1 (hv.2 w h)) hw.1

/-- A guess that obeys the mex rule below `bound` gives the Grundy values there. -/
theorem IsGrundy.eq_below (hG : IsGrundy code G) {bound : Nat}
    (hF : ∀ n < bound, IsMex (IsOption code F n) (F n)) : ∀ n < bound, G n = F n := by
  intro n
  induction n using Nat.strongRecOn with | _ n ih
  intro hn
  have same : ∀ a < n, G a = F a := fun a ha => ih a ha (by omega)
  exact IsMex.unique (hG n) (hF n hn) fun _ =>
    ⟨(·.congr same), (·.congr fun a ha => (same a ha).symm)⟩

theorem IsGrundy.unique (hG : IsGrundy code G) (hF : IsGrundy code F) : G = F :=
  funext fun n => hG.eq_below (fun n _ => hF n) n n.lt_succ_self
