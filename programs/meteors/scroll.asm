; Moves rows 1 to 18 of the screen down by one, with their colours, and clears row 1.
; USR returns 1, the number of rows flown. To assemble: pasmo scroll.asm scroll.bin scroll.sym

ATTRS   equ 22528
LAST    equ 19                  ; the last row that things fall to
SPACE   equ 71                  ; bright white on black

        org 60000

scroll: ld a,LAST
row:    call address
        ex de,hl                ; DE is this row, and HL will be the one above
        dec a
        call address
        push af
        ld a,8
line:   push hl
        push de
        ld bc,32
        ldir
        pop de
        pop hl
        inc h                   ; a row's lines of pixels are 256 bytes apart
        inc d
        dec a
        jr nz,line
        pop af
        cp 1
        jr nz,row

        ld hl,ATTRS+LAST*32-1
        ld de,ATTRS+LAST*32+31
        ld bc,LAST*32-32
        lddr

        call address
        ld c,8
clear:  xor a
        call fill
        inc h
        dec c
        jr nz,clear
        ld hl,ATTRS+32
        ld a,SPACE
        call fill
        ld bc,1
        ret

; Fills the 32 bytes at HL with A.
fill:   push hl
        ld b,32
next:   ld (hl),a
        inc l
        djnz next
        pop hl
        ret

; Points HL at the first line of pixels of row A.
address:
        push af
        and %00011000
        or %01000000
        ld h,a
        pop af
        push af
        rrca
        rrca
        rrca
        and %11100000
        ld l,a
        pop af
        ret
